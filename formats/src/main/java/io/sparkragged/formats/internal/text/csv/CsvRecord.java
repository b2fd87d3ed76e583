package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A record of a delimited file.
 *
 * @param line the number of its first line, from 1
 * @param text as the file has it, without the last line end
 * @param cells null where there is nothing between two separators, and empty for a pair of quotes
 * @param fault why it could not be cut into cells, which then are a guess
 */
record CsvRecord(long line, String text, List<@Nullable String> cells, @Nullable String fault) {
  /** The cells, with the empty string for null. */
  List<String> fields() {
    return cells.stream().map(StringUtils::defaultString).toList();
  }

  int width() {
    return fault == null ? cells.size() : 0;
  }

  /** Whether the cells from this one on hold only spaces. */
  boolean isBlankFrom(int first) {
    for (int i = first; i < cells.size(); i++) {
      if (StringUtils.isNotBlank(cells.get(i))) {
        return false;
      }
    }
    return fault == null;
  }

  /** Whether a cell is a number, a date, a boolean or a list. */
  boolean hasValue() {
    return fields().stream().anyMatch(ValueParser.DEFAULT::isValue);
  }
}
