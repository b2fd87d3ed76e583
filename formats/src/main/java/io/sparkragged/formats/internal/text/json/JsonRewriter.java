package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.json.JsonFileReader.JsonRecord;
import io.sparkragged.formats.internal.text.values.ColumnParser;
import io.sparkragged.formats.internal.text.values.Conversions;
import io.sparkragged.formats.internal.text.values.Notation;
import io.sparkragged.formats.internal.text.values.Numbers;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Edits JSON so that Spark's parser reads it into a type without a loss. On its own, that parser
 * passes over a key in another letter case, rounds decimals, wraps a {@code tinyint}, cuts the time
 * off a date, and may take a number through a double on its way to a string.
 *
 * <pre>
 * {"ID": 1.10, "n": 200}   as   id string, n tinyint   gives   {"id":"1.10","n":null} and a fault
 * </pre>
 *
 * @param declared whether the type is the user's, whose spelling then picks among keys that differ
 *     in case
 */
public record JsonRewriter(DataType type, boolean declared, ValueParser values, ZoneId zone)
    implements Serializable {
  private static final JsonFactory PARSERS =
      JsonSyntax.strict()
          .disable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .build();

  /** Spark drops what follows a date, and takes 20240501 for a number of days. */
  private static final Pattern MISTAKEN_FOR_A_DATE =
      Pattern.compile("(?s)\\d+-\\d+-\\d+[T ]\\s*\\S.*|\\d{5,}");

  private static final Pattern SECONDS = Pattern.compile("-?\\d{1,11}|[12]\\d{11}");
  private static final Pattern NOT_FINITE = Pattern.compile("NaN|[-+]INF|[-+]?Infinity");
  private static final int DIGITS_OF_ANY_FLOAT = 38;

  /** The text to write for the key or the value at an offset, or null for a value that is lost. */
  private record Edit(
      long offset, @Nullable String text, @Nullable String fault, boolean isNumber) {
    Edit(long offset, @Nullable String text, @Nullable String fault) {
      this(offset, text, fault, false);
    }
  }

  /** Spark finds no column for an empty key. */
  static String nameOf(String key) {
    return key.isEmpty() ? "_c0" : key;
  }

  /** Rewrites the JSON in a cell of a CSV file. */
  public static String rewriteCell(String cell, ColumnParser column) {
    if (column.strict() && !JsonSyntax.isOneValue(cell)) {
      throw Conversions.misfit(column.name(), cell, null, column.type(), column.zone());
    }
    JsonRecord result =
        new JsonRewriter(column.type(), true, column.values(), column.zone())
            .rewrite(cell, column.name());
    if (column.strict() && result.fault() != null) {
      throw TextException.ofOneValue(result.fault());
    }
    return result.text();
  }

  /**
   * A value that does not fit becomes null, and the first is the fault. Malformed text is kept, for
   * Spark to refuse.
   */
  JsonRecord rewrite(String json, String column) {
    try (JsonParser parser = PARSERS.createParser(json)) {
      List<Edit> edits = new ArrayList<>();
      if (parser.nextToken() != null) {
        value(parser, type, column, edits);
      }
      return new JsonRecord(
          edits.isEmpty() ? json : edited(json, edits),
          edits.stream().map(Edit::fault).filter(Objects::nonNull).findFirst().orElse(null));
    } catch (IOException malformed) {
      return new JsonRecord(json, null);
    }
  }

  /** Reads the value that the parser is at, and tells whether {@link #rewrite} would edit it. */
  boolean wouldEdit(JsonParser parser) throws IOException {
    List<Edit> edits = new ArrayList<>();
    value(parser, type, "", edits);
    return !edits.isEmpty();
  }

  private void value(JsonParser parser, DataType wanted, String column, List<Edit> edits)
      throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT && wanted instanceof StructType struct) {
      fields(parser, struct, column, edits);
    } else if (token == JsonToken.START_OBJECT && wanted instanceof MapType map) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        parser.nextToken();
        value(parser, map.valueType(), column, edits);
      }
    } else if (token == JsonToken.START_ARRAY && wanted instanceof ArrayType list) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        value(parser, list.elementType(), column, edits);
      }
    } else if (token.isStructStart()) {
      parser.skipChildren();
    } else if (token == JsonToken.VALUE_NUMBER_FLOAT && wanted instanceof StringType) {
      edits.add(new Edit(offset(parser), parser.getText(), null));
    } else if (needsRespelling(parser, wanted)) {
      edits.add(asNumber(parser, wanted, column));
    } else {
      TextException misfit = misfit(parser, wanted, column);
      if (misfit != null) {
        edits.add(new Edit(offset(parser), null, misfit.getMessage()));
      }
    }
  }

  /** Spark refuses numbers in quotes, and the 12.0 and NaN that pandas writes for ids with gaps. */
  private static boolean needsRespelling(JsonParser parser, DataType wanted) throws IOException {
    if (!(wanted instanceof NumericType) || wanted instanceof DecimalType) {
      return false;
    }
    boolean isQuoted = parser.currentToken() == JsonToken.VALUE_STRING;
    return Conversions.isFloating(wanted)
        ? isQuoted && !NOT_FINITE.matcher(parser.getText()).matches()
        : isQuoted || parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT;
  }

  private Edit asNumber(JsonParser parser, DataType wanted, String column) throws IOException {
    String text = parser.getText();
    if (values.isNullText(text) || (text.equals("NaN") && parser.currentToken().isNumeric())) {
      return new Edit(offset(parser), null, null);
    }
    boolean isNumber = text.equals(Numbers.canonical(text, Notation.DECIMAL_POINT));
    Object number = isNumber ? Conversions.convert(text, wanted, zone) : null;
    return number == null
        ? new Edit(
            offset(parser), null, Conversions.misfit(column, text, null, wanted, zone).getMessage())
        : new Edit(offset(parser), number.toString(), null, true);
  }

  private void fields(JsonParser parser, StructType struct, String column, List<Edit> edits)
      throws IOException {
    boolean[] exact = new boolean[struct.size()];
    Map<Integer, List<Edit>> respelled = new LinkedHashMap<>();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      int index = indexOf(declared ? key : nameOf(key), struct);
      if (index < 0) {
        parser.nextToken();
        parser.skipChildren();
        continue;
      }
      StructField field = struct.fields()[index];
      String inner = column.isEmpty() ? field.name() : column + "." + field.name();
      List<Edit> ofKey = edits;
      if (field.name().equals(key)) {
        exact[index] = true;
      } else {
        ofKey = respelled.computeIfAbsent(index, unused -> new ArrayList<>());
        ofKey.add(new Edit(offset(parser), field.name(), ofKey.isEmpty() ? null : twice(inner)));
      }
      parser.nextToken();
      value(parser, field.dataType(), inner, ofKey);
    }
    respelled.forEach(
        (index, ofKey) -> {
          if (!exact[index]) {
            edits.addAll(ofKey);
          } else if (!declared) {
            Edit key = ofKey.get(0);
            edits.add(new Edit(key.offset(), key.text(), twice(struct.fields()[index].name())));
          }
        });
  }

  private static int indexOf(String key, StructType struct) {
    Option<Object> exact = struct.getFieldIndex(key);
    if (exact.isDefined()) {
      return (Integer) exact.get();
    }
    StructField[] fields = struct.fields();
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].name().equalsIgnoreCase(key)) {
        return i;
      }
    }
    return -1;
  }

  /** The error for a value that Spark would silently change. It refuses other misfits itself. */
  private @Nullable TextException misfit(JsonParser parser, DataType wanted, String column)
      throws IOException {
    boolean isDateTime = Conversions.isDateTime(wanted);
    boolean mayChange =
        isDateTime
            || Conversions.isFloating(wanted)
            || wanted instanceof DecimalType
            || wanted instanceof ByteType;
    if (!mayChange || parser.currentToken() == JsonToken.VALUE_NULL) {
      return null;
    }
    String text = parser.getText();
    Object read = null;
    boolean fits;
    if (isDateTime && parser.currentToken().isNumeric()) {
      // Spark takes a number for seconds, so milliseconds would be thousands of years away.
      fits = SECONDS.matcher(text).matches();
    } else if (isDateTime) {
      read =
          Notation.DATES.stream()
              .map(order -> values.read(text, order))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      fits =
          read == null
              ? !(wanted instanceof DateType
                  && values.datePatterns().isEmpty()
                  && MISTAKEN_FOR_A_DATE.matcher(text).matches())
              : Conversions.convert(read, wanted, zone) != null;
    } else if (Conversions.isFloating(wanted) && isSmallFraction(text)) {
      fits = true;
    } else {
      read = Numbers.canonical(text, Notation.DECIMAL_POINT);
      fits =
          read == null
              ? !parser.currentToken().isNumeric()
              : Conversions.convert(read, wanted, zone) != null;
    }
    return fits ? null : Conversions.misfit(column, text, read, wanted, zone);
  }

  /** A fast path for a short fraction, which is in range and is no whole number. */
  private static boolean isSmallFraction(String number) {
    return number.length() <= DIGITS_OF_ANY_FLOAT
        && number.indexOf('.') >= 0
        && !number.endsWith("0")
        && number.indexOf('e') < 0
        && number.indexOf('E') < 0;
  }

  private static String twice(String column) {
    return "A record has the key '%s' twice, in different letter case; pick one by its spelling in --schema, or read the object as a map"
        .formatted(column);
  }

  private static String edited(String json, List<Edit> edits) throws IOException {
    Map<Long, Edit> byOffset = new HashMap<>();
    edits.forEach(edit -> byOffset.put(edit.offset(), edit));
    StringWriter text = new StringWriter();
    try (JsonParser parser = PARSERS.createParser(json);
        JsonGenerator copy = PARSERS.createGenerator(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        Edit edit = byOffset.get(offset(parser));
        if (edit == null) {
          JsonRecordReader.copyToken(parser, copy);
        } else if (token == JsonToken.FIELD_NAME) {
          copy.writeFieldName(edit.text());
        } else if (edit.text() == null) {
          copy.writeNull();
        } else if (edit.isNumber()) {
          copy.writeNumber(edit.text());
        } else {
          copy.writeString(edit.text());
        }
      }
    }
    return text.toString();
  }

  private static long offset(JsonParser parser) {
    return parser.currentTokenLocation().getCharOffset();
  }
}
