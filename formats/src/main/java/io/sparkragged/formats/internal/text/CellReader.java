package io.sparkragged.formats.internal.text;

import static io.sparkragged.formats.internal.text.TextException.quote;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.udf;

import io.sparkragged.formats.internal.text.ListParser.Items;
import io.sparkragged.formats.internal.text.ListParser.Leaf;
import io.sparkragged.formats.internal.text.ListParser.Node;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's text into values. Each column has an expression of its own, so Spark prunes one
 * that the job does not use, and its doubts with it.
 *
 * @param readings the ways that the column may be meant; a cell on which they differ is an error
 * @param zone where times without a zone are taken to be, if the type needs one
 * @param strict whether a cell that does not fit is an error rather than NULL
 */
record CellReader(
    String name,
    DataType type,
    List<Reading> readings,
    Spellings spellings,
    ZoneId zone,
    boolean strict)
    implements Serializable {

  static DataType innermost(DataType type) {
    return type instanceof ArrayType list ? innermost(list.elementType()) : type;
  }

  Column read(Column text) {
    if (isParsedHere()) {
      return udf((UDF1<String, Object>) this::value, type).apply(text);
    }
    if (type instanceof ArrayType || type instanceof StructType || type instanceof MapType) {
      Column json = udf((UDF1<String, Object>) this::json, DataTypes.StringType).apply(text);
      return from_json(json, type, Map.of("mode", strict ? "FAILFAST" : "PERMISSIVE"));
    }
    return udf((UDF1<String, Object>) this::text, DataTypes.StringType).apply(text).cast(type);
  }

  Column fits(Column text) {
    UDF1<String, Boolean> fits =
        cell ->
            cell == null
                || !isParsedHere()
                || spellings.isNullValue(cell.strip())
                || value(cell) != null;
    return udf(fits, DataTypes.BooleanType).apply(text);
  }

  void checkInnermost(String text) {
    if (strict) {
      scalar(text, innermost(type));
    }
  }

  private boolean isParsedHere() {
    return !readings.isEmpty()
        || (type instanceof ArrayType && innermost(type) instanceof StringType);
  }

  private @Nullable String text(@Nullable String cell) {
    return cell == null || spellings.isNullText(cell) ? null : cell;
  }

  private @Nullable String json(@Nullable String cell) {
    if (cell == null || spellings.isNullMarker(cell)) {
      return null;
    }
    if (strict && !JsonLines.isOneValue(cell)) {
      throw Values.misfit(name, cell, null, type, zone);
    }
    JsonFitter.Fitted fitted = new JsonFitter(type, true, spellings, zone).fit(cell, name);
    if (strict && fitted.fault() != null) {
      throw TextException.ofOneValue(fitted.fault());
    }
    return fitted.json();
  }

  private @Nullable Object value(@Nullable String cell) {
    if (cell == null) {
      return null;
    }
    String text = cell.strip();
    if (spellings.isNullValue(text) && !(Values.isFloating(type) && text.equalsIgnoreCase("nan"))) {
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
          !leaf.quoted() && leaf.text().equalsIgnoreCase("nan") && !Values.isFloating(wanted);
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
    throw Values.misfit(name, cell, null, type, zone);
  }

  private Object scalar(String text, DataType wanted) {
    Object read = spellings.read(text, readings.get(0));
    if (readings.size() > 1 && (!ColumnTypes.isMoment(wanted) || DateTimes.dependsOnOrder(text))) {
      for (Reading other : readings.subList(1, readings.size())) {
        if (!Objects.equals(read, spellings.read(text, other))) {
          throw ambiguity(text);
        }
      }
    }
    Object value = read == null ? null : Values.convert(read, wanted, zone);
    if (value == null) {
      throw Values.misfit(name, text, read, wanted, zone);
    }
    return value;
  }

  private boolean isAmbiguous(String text) {
    return readings.size() > 1
        && readings.stream()
                .map(reading -> spellings.read(text, reading))
                .filter(Objects::nonNull)
                .distinct()
                .count()
            > 1;
  }

  private TextException ambiguity(String text) {
    String doubt;
    if (readings.contains(Reading.YEAR_FIRST)) {
      doubt =
          "whether the day, the month or the year comes first; give --read-option"
              + " dateFormat=d/M/yy, dateFormat=M/d/yy or dateFormat=yy/M/d";
    } else if (readings.contains(Reading.DAY_FIRST)) {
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
