package io.sparkragged.formats.internal.text.values;

import static io.sparkragged.formats.internal.text.TextException.quote;

import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.values.ListParser.Items;
import io.sparkragged.formats.internal.text.values.ListParser.Leaf;
import io.sparkragged.formats.internal.text.values.ListParser.Node;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Parses the cells of a column of numbers, dates, booleans or lists.
 *
 * @param notations those that the column may be written in; a cell on which they differ is an error
 * @param zone the zone of times that name none
 * @param strict whether a cell that does not fit is an error rather than NULL
 * @param takesBareLists whether a list may lack its brackets, which only a declared one can
 */
public record ColumnParser(
    String name,
    DataType type,
    List<Notation> notations,
    ValueParser values,
    ZoneId zone,
    boolean strict,
    boolean takesBareLists)
    implements Serializable {

  private static final Pattern BARE_LIST = Pattern.compile("\\d++(?:,\\d++)++");

  static DataType innermost(DataType type) {
    return type instanceof ArrayType list ? innermost(list.elementType()) : type;
  }

  /** Whether {@link #parse} can give this type. It cannot give strings, structs or maps. */
  public boolean knowsType() {
    return !notations.isEmpty()
        || (type instanceof ArrayType && innermost(type) instanceof StringType);
  }

  /** For a parser that is not strict, whether {@link #parse} keeps the cell's value. */
  public boolean fits(String cell) {
    return !knowsType() || values.isNullValue(cell.strip()) || parse(cell) != null;
  }

  /** Returns the value in the class that a Spark {@code Row} has for the type. */
  public @Nullable Object parse(String cell) {
    String text = cell.strip();
    if (values.isNullValue(text)
        && !(Conversions.isFloating(type) && text.equalsIgnoreCase("nan"))) {
      return null;
    }
    try {
      return type instanceof ArrayType list ? list(text, list) : scalar(text, type);
    } catch (TextException misfit) {
      if (strict || isAmbiguous(text)) {
        throw misfit;
      }
      return null;
    }
  }

  private @Nullable Object list(String text, ArrayType list) {
    DataType wanted = list.elementType();
    int[] items = wanted instanceof NumericType ? PlainNumbers.items(text) : null;
    if (items != null) {
      Object[] numbers = new Object[items.length / 2];
      for (int i = 0; i < numbers.length; i++) {
        Object number = PlainNumbers.value(text, items[2 * i], items[2 * i + 1], '.', wanted);
        numbers[i] =
            number != null
                ? number
                : scalar(text.substring(items[2 * i], items[2 * i + 1]), wanted);
      }
      return numbers;
    }
    Items nodes = ListParser.parse(text);
    if (nodes == null && takesBareLists) {
      boolean isText =
          innermost(wanted) instanceof StringType || Conversions.isDateTime(innermost(wanted));
      nodes =
          isText && text.startsWith("[")
              ? ListParser.parseWords(text)
              : ListParser.parseBare(text, isText);
      if (nodes == null && wanted instanceof StringType) {
        throw TextException.ofOneValue(
            ("In the column '%s', the value %s does not fit the type array<string>, as its items are"
                    + " not plain to tell; declare it a string, and cut it with split() in --with")
                .formatted(name, quote(text)));
      }
    }
    return element(nodes, list, text);
  }

  private @Nullable Object element(@Nullable Node node, DataType wanted, String cell) {
    if (node instanceof Leaf leaf) {
      if (!leaf.quoted() && leaf.text().equals(ListParser.ELLIPSIS)) {
        throw TextException.ofOneValue(
            ("The column '%s' holds %s, whose middle NumPy left out as '...'; save the file again"
                    + " with each array's tolist(), or as Parquet")
                .formatted(name, quote(cell)));
      }
      boolean missing =
          !leaf.quoted() && leaf.text().equalsIgnoreCase("nan") && !Conversions.isFloating(wanted);
      if (leaf.isNull() || missing) {
        return null;
      }
      if (!(wanted instanceof ArrayType)) {
        return wanted instanceof StringType ? leaf.text() : scalar(leaf.text(), wanted);
      }
    } else if (node instanceof Items items && wanted instanceof ArrayType list) {
      return items.nodes().stream()
          .map(inner -> element(inner, list.elementType(), cell))
          .toArray();
    }
    throw Conversions.misfit(name, cell, null, type, zone);
  }

  Object scalar(String text, DataType wanted) {
    if (wanted instanceof NumericType) {
      char mark = notations.get(0) == Notation.DECIMAL_COMMA ? ',' : '.';
      Object number =
          PlainNumbers.value(text, 0, text.length(), notations.size() > 1 ? '\0' : mark, wanted);
      if (number != null) {
        return number;
      }
    }
    Object read = values.read(text, notations.get(0));
    if (notations.size() > 1
        && (!Conversions.isDateTime(wanted) || DateTimes.dependsOnOrder(text))) {
      for (Notation other : notations.subList(1, notations.size())) {
        if (!Objects.equals(read, values.read(text, other))) {
          throw ambiguity(text);
        }
      }
    }
    Object value = read == null ? null : Conversions.convert(read, wanted, zone);
    if (value == null) {
      throw Conversions.misfit(name, text, read, wanted, zone);
    }
    return value;
  }

  private boolean isAmbiguous(String text) {
    if (notations.size() < 2) {
      return false;
    }
    Stream<Object> readings =
        notations.stream().map(notation -> values.read(text, notation)).filter(Objects::nonNull);
    return readings.distinct().count() > (BARE_LIST.matcher(text).matches() ? 0 : 1);
  }

  private TextException ambiguity(String text) {
    String doubt;
    if (notations.contains(Notation.YEAR_FIRST)) {
      doubt =
          "whether the day, the month or the year comes first; give --read-option"
              + " dateFormat=d/M/yy, dateFormat=M/d/yy or dateFormat=yy/M/d";
    } else if (notations.contains(Notation.DAY_FIRST)) {
      doubt =
          "whether the day or the month comes first; give --read-option dateFormat=d/M/yyyy or"
              + " dateFormat=M/d/yyyy";
    } else if (BARE_LIST.matcher(text).matches()) {
      doubt =
          "whether it is one number or a list; for a number give the decimal mark with"
              + " --read-option decimal=. or decimal=, and for a list give the type"
              + " array<bigint> in --schema";
    } else {
      doubt =
          "whether it has a decimal mark or a thousands separator; give the decimal mark with"
              + " --read-option decimal=. or decimal=,";
    }
    return new TextException(
        "The column '%s' is ambiguous: it holds %s, and the other values do not settle %s (or read it as a string with --schema)"
            .formatted(name, quote(text), doubt));
  }
}
