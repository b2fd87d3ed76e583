package io.sparkragged.internal.text;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.internal.frame.Marks;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads JSON: lines of UTF-8 with Spark's reader as they are, and the rest after {@link
 * JsonRecords}.
 */
public final class JsonInput {
  private static final String PARSED = Marks.named("parsed");

  private JsonInput() {}

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source) throws IOException {
    List<TextFile> files = source.files();
    Optional<Dataset<Row>> records =
        areLines(source, files) ? Optional.empty() : Optional.of(records(source, files));
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put("mode", "FAILFAST");
    options.putAll(source.options().all());
    if (records.isPresent()) {
      options.keySet().removeIf(name -> name.matches("(?i)encoding|charset|multiLine"));
    }
    Function<Optional<StructType>, Dataset<Row>> read =
        schema -> {
          DataFrameReader reader = source.spark().read().options(options);
          schema.ifPresent(reader::schema);
          return records
              .map(all -> all.where(col(Marks.FAULT).isNull()).select(Marks.RECORD))
              .map(sound -> reader.json(sound.as(Encoders.STRING())))
              .orElseGet(() -> reader.json(source.pattern()));
        };
    if (!source.options().marksFaults()) {
      return JsonDates.typed(source, read);
    }
    Dataset<Row> texts = records.orElseGet(() -> lines(source));
    return JsonDates.typed(source, read.andThen(rows -> parsed(texts, rows.schema(), options)))
        .withColumn(Marks.RECORD, when(col(Marks.FAULT).isNotNull(), col(Marks.RECORD)));
  }

  /** Does what Spark's reader would, whose own record of a fault depends on the columns in use. */
  private static Dataset<Row> parsed(
      Dataset<Row> texts, StructType schema, Map<String, String> options) {
    List<String> partitions = List.of(Marks.without(texts).columns());
    StructType fields = new StructType();
    List<Column> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      Optional<String> partition = Headers.find(field.name(), partitions);
      fields = partition.isPresent() ? fields : fields.add(field);
      columns.add(
          partition
              .map(name -> col(TypedColumn.quote(name)))
              .orElse(col(PARSED).getField(field.name()))
              .as(field.name()));
    }
    columns.addAll(List.of(col(Marks.RECORD), col(Marks.FAULT), col(Marks.FILE)));
    Map<String, String> lenient = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    lenient.putAll(options);
    lenient.put("mode", "PERMISSIVE");
    // A bad row keeps those of its values that fit.
    Column fitting = from_json(col(Marks.RECORD), fields, lenient);
    return Marks.attempt(texts, Map.of(PARSED, from_json(col(Marks.RECORD), fields, options)))
        .withColumn(PARSED, coalesce(col(PARSED), fitting))
        .select(columns.toArray(Column[]::new));
  }

  /** The columns of {@link #records}, and those of the partitions. */
  private static Dataset<Row> lines(TextSource source) {
    return Marks.sound(source.lines(source.partitionSchema()))
        .withColumn(Marks.RECORD, col(TextSource.LINE))
        .drop(TextSource.LINE)
        .where(col(Marks.RECORD).rlike("\\S"));
  }

  private static boolean areLines(TextSource source, List<TextFile> files) throws IOException {
    TextOptions options = source.options();
    if (options.flag("multiLine").orElse(false)) {
      return false;
    }
    if (!files.isEmpty() && !JsonLines.mayBeLines(files.get(0))) {
      return false;
    }
    int limit = options.longestRecord();
    return !options.failsFast()
        || (options.encoding().orElse(StandardCharsets.UTF_8).equals(StandardCharsets.UTF_8)
            && Tasks.spread(source.spark(), files)
                    .filter(file -> JsonLines.hasLongerLine(file, limit))
                    .count()
                == 0
            && JsonLines.areWhole(source.lines()));
  }

  /** Rows of {@link TextRecords#SCHEMA}, whose objects hold their partitions' values too. */
  private static Dataset<Row> records(TextSource source, List<TextFile> files) {
    TextOptions options = source.options();
    List<JsonDocument> documents =
        Tasks.collect(
            Tasks.spread(source.spark(), files),
            file -> JsonDocument.checked(file, options),
            JsonDocument.class);
    documents.stream()
        .filter(document -> document.encoding().equals(Encodings.WESTERN.name()))
        .findFirst()
        .ifPresent(western -> source.remarkOnEncoding(western.file(), western.encoding()));
    Map<Path, String> partitions = new HashMap<>();
    source.partitionValues().forEach((file, values) -> partitions.put(file, values.json()));
    JavaRDD<Row> records =
        Tasks.spread(source.spark(), documents)
            .flatMap(
                document ->
                    document.records(
                        options,
                        partitions.getOrDefault(
                            new Path(document.file().uri()), JsonDocument.NO_PARTITIONS)));
    return source.spark().createDataFrame(records, TextRecords.SCHEMA);
  }
}
