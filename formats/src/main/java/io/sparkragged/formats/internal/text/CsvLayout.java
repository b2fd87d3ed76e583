package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.io.Serializable;
import java.util.List;

/**
 * The shape of a delimited file.
 *
 * @param names one for each field of a row; none if the file is empty
 * @param named how many of the fields the header covers; any others must be empty
 * @param leadingRows how many rows that are not blank come before the data, the header included
 * @param titled whether any of them is not the header
 * @param quotesEverything whether {@code ""} is this file's only way to leave a cell empty
 */
record CsvLayout(
    String encoding,
    Dialect dialect,
    List<String> names,
    int named,
    boolean hasHeader,
    int leadingRows,
    boolean titled,
    boolean quotesEverything)
    implements Serializable {

  boolean fits(Line line) {
    return line.width() == names.size()
        && line.fields().subList(named, line.width()).stream().allMatch(String::isBlank);
  }

  /** Whether a line below the header is no row. One that holds an empty string is. */
  boolean isBlank(Line line) {
    return line.isBlank() && (quotesEverything || !line.hasEmptyString());
  }

  /** What is wrong with a line that does not fit. */
  String faultOf(Line line) {
    return line.fault() != null
        ? line.fault()
        : "has %d %s where the header has %d"
            .formatted(line.width(), line.width() == 1 ? "field" : "fields", named);
  }

  /** The name of a column that the header leaves without one, as in Spark. */
  static String defaultName(int position) {
    return "_c" + position;
  }
}
