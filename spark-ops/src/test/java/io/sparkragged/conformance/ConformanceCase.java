package io.sparkragged.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** One line of a case file; the README beside the files describes the fields. */
record ConformanceCase(JsonNode json) {
  private static final Pattern GUARD = Pattern.compile("(?i)\\b(if|case|coalesce|and|or)\\b|->");

  static List<ConformanceCase> all() {
    return Stream.of("tensorflow", "caffe2", "documented").flatMap(ConformanceCase::read).toList();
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

  String name() {
    return json.get("name").asText();
  }

  String sql() {
    return json.get("sql").asText();
  }

  /** Whether the call is in a conditional or a lambda, where it runs a row at a time. */
  boolean isGuarded() {
    return GUARD.matcher(sql()).find();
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

  /** A grouping with one of Spark's own aggregates stays in Spark's operators. */
  boolean mixesAggregates() {
    return sql().contains("segment_agg(") && sql().contains("count(");
  }
}
