package io.sparkragged.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** One line of a case file; the README beside the files describes the fields. */
record ConformanceCase(JsonNode json) {

  private static final Pattern ROW_BY_ROW = Pattern.compile("SELECT (.*) FROM t ORDER BY id");

  static List<ConformanceCase> all() {
    return Stream.of("tensorflow", "caffe2", "documented", "examples")
        .flatMap(ConformanceCase::read)
        .toList();
  }

  private static Stream<ConformanceCase> read(String file) {
    try (InputStream lines =
        ConformanceCase.class.getResourceAsStream("/conformance/" + file + ".jsonl")) {
      return new ObjectMapper()
          .readerFor(JsonNode.class).<JsonNode>readValues(lines).readAll().stream()
              .map(ConformanceCase::new);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Makes one case of several that {@link #canShareAQuery} and have as many rows. Its table has the
   * columns of all, and its result has a column for each.
   */
  static ConformanceCase sideBySide(List<ConformanceCase> cases) {
    ObjectNode all = JsonNodeFactory.instance.objectNode();
    ArrayNode rows = all.putArray("rows");
    ArrayNode expect = all.putArray("expect");
    ArrayNode types = all.putArray("type");
    for (int row = 0; row < cases.get(0).json.get("rows").size(); row++) {
      ArrayNode given = rows.addArray();
      ArrayNode wanted = expect.addArray();
      for (ConformanceCase example : cases) {
        given.addAll((ArrayNode) example.json.get("rows").get(row));
        wanted.addAll((ArrayNode) example.json.get("expect").get(row));
      }
    }
    StringJoiner schema = new StringJoiner(", ");
    StringJoiner sql = new StringJoiner(", ", "SELECT ", " FROM t ORDER BY id");
    for (int i = 0; i < cases.size(); i++) {
      ConformanceCase example = cases.get(i);
      StructType columns = StructType.fromDDL(example.json.get("schema").asText());
      for (StructField column : columns.fields()) {
        schema.add("%s_%d %s".formatted(column.name(), i, column.dataType().sql()));
      }
      String names = "\\b(" + String.join("|", columns.fieldNames()) + ")\\b";
      sql.add(ROW_BY_ROW.matcher(example.sql()).replaceFirst("$1").replaceAll(names, "$1_" + i));
      types.add(example.json.get("type"));
    }
    all.put("name", cases.stream().map(ConformanceCase::name).toList().toString());
    return new ConformanceCase(all.put("schema", schema.toString()).put("sql", sql.toString()));
  }

  /** Whether the query is a batched projection that gives one value for each row. */
  boolean canShareAQuery() {
    return errorWords().isEmpty()
        && ROW_BY_ROW.matcher(sql()).matches()
        && json.get("expect").size() == json.get("rows").size()
        && json.get("expect").get(0).size() == 1;
  }

  /** The types that the result's columns must have, by position, as far as they are given. */
  Map<Integer, String> types() {
    JsonNode given = json.path("type");
    Map<Integer, String> types = new HashMap<>();
    for (int column = 0; column < Math.max(1, given.size()); column++) {
      JsonNode type = given.isArray() ? given.get(column) : given;
      if (type.isTextual()) {
        types.put(column, type.asText());
      }
    }
    return types;
  }

  String name() {
    return json.get("name").asText();
  }

  String sql() {
    return json.get("sql").asText();
  }

  /** What the failure must say; empty if the query must succeed. */
  List<String> errorWords() {
    List<String> words = new ArrayList<>();
    json.path("error").forEach(word -> words.add(word.asText()));
    return words;
  }

  Dataset<Row> input(SparkSession spark) {
    StructType schema = StructType.fromDDL("id int, " + json.get("schema").asText());
    List<Row> rows = new ArrayList<>();
    for (JsonNode row : json.get("rows")) {
      Object[] values = new Object[schema.size()];
      values[0] = rows.size();
      for (int column = 1; column < values.length; column++) {
        values[column] = JsonValues.read(row.get(column - 1), schema.fields()[column].dataType());
      }
      rows.add(RowFactory.create(values));
    }
    return spark.createDataFrame(rows, schema);
  }
}
