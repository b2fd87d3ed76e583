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
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/**
 * Parses the cells of a column of numbers, dates, booleans or lists.
 *
 * @param notations those that the column may be written in; a cell on which they differ is an error
 * @param zone the zone of times that name none
 * @param strict whether a cell that does not fit is an error rather than NULL
 */
public record ColumnParser(
    String name,
    DataType type,
    List<Notation> notations,
    ValueParser values,
    ZoneId zone,
    boolean strict)
    implements Serializable {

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
      return type instanceof ArrayType
          ? element(ListParser.parse(text), type, text)
          : scalar(text, type);
    } catch (TextException misfit) {
      if (strict || isAmbiguous(text)) {
        throw misfit;
      }
      return null;
    }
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
    return notations.size() > 1
        && notations.stream()
                .map(notation -> values.read(text, notation))
                .filter(Objects::nonNull)
                .distinct()
                .count()
            > 1;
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
