package io.sparkragged.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkragged.support.Results;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Values as the case files spell them. */
final class JsonValues {
  private static final double RELATIVE_TOLERANCE = 1e-6;

  private JsonValues() {}

  static @Nullable Object read(JsonNode json, DataType type) {
    if (json.isNull()) {
      return null;
    } else if (type instanceof ArrayType array) {
      List<Object> elements = new ArrayList<>();
      json.forEach(element -> elements.add(read(element, array.elementType())));
      return elements;
    } else if (type instanceof StructType struct) {
      return RowFactory.create(
          Arrays.stream(struct.fields())
              .map(f -> read(json.get(f.name()), f.dataType()))
              .toArray());
    }
    return switch (type.catalogString()) {
      case "boolean" -> json.booleanValue();
      case "tinyint" -> Byte.valueOf(json.asText());
      case "smallint" -> Short.valueOf(json.asText());
      case "int" -> Integer.valueOf(json.asText());
      case "bigint" -> Long.valueOf(json.asText());
      case "float" -> Float.valueOf(json.asText());
      case "double" -> Double.valueOf(json.asText());
      case "string" -> json.asText();
      case "timestamp" -> Instant.parse(json.asText());
      case "binary" -> Base64.getDecoder().decode(json.asText());
      default -> throw new IllegalArgumentException("A case cannot hold " + type.catalogString());
    };
  }

  /** A result's row is spelled as a list, and a struct as an object. */
  static boolean matches(JsonNode expected, @Nullable Object actual) {
    if (actual == null || expected.isNull()) {
      return actual == null && expected.isNull();
    } else if (actual instanceof Row row) {
      return expected.size() == row.size()
          && IntStream.range(0, row.size())
              .allMatch(i -> matches(field(expected, row, i), row.get(i)));
    } else if (actual instanceof scala.collection.Iterable<?>) {
      List<Object> elements = Results.entries(actual);
      return expected.isArray()
          && expected.size() == elements.size()
          && IntStream.range(0, elements.size())
              .allMatch(i -> matches(expected.get(i), elements.get(i)));
    } else if (actual instanceof Float || actual instanceof Double) {
      return (expected.isNumber() || expected.isTextual())
          && isClose(Double.parseDouble(expected.asText()), ((Number) actual).doubleValue());
    } else if (actual instanceof Number number) {
      return expected.isNumber()
          && expected.decimalValue().compareTo(new BigDecimal(number.toString())) == 0;
    } else if (actual instanceof Boolean flag) {
      return expected.isBoolean() && expected.booleanValue() == flag;
    } else if (actual instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes).equals(expected.textValue());
    }
    return actual.equals(expected.textValue());
  }

  private static JsonNode field(JsonNode expected, Row row, int index) {
    return expected.isArray()
        ? expected.get(index)
        : expected.path(row.schema().fieldNames()[index]);
  }

  private static boolean isClose(double expected, double actual) {
    return Double.isFinite(expected)
        ? Math.abs(expected - actual) <= RELATIVE_TOLERANCE * Math.abs(expected)
        : Double.compare(expected, actual) == 0;
  }
}
