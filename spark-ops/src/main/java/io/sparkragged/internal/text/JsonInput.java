package io.sparkragged.internal.text;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;

import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.util.TaskCompletionListener;

/**
 * Reads JSON: lines of UTF-8 with Spark's reader as they are, and the rest after {@link
 * JsonRecords}.
 */
public final class JsonInput {
  private static final String NO_PARTITIONS = "{}";

  private JsonInput() {}

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source) throws IOException {
    List<TextFile> files = source.files();
    Optional<Dataset<String>> records =
        areLines(source, files) ? Optional.empty() : Optional.of(records(source, files));
    return JsonDates.typed(
        source,
        schema -> {
          DataFrameReader reader = source.spark().read().option("mode", "FAILFAST");
          reader.options(
              source.options().all().entrySet().stream()
                  .filter(
                      option ->
                          records.isEmpty()
                              || !option.getKey().matches("(?i)encoding|charset|multiLine"))
                  .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
          schema.ifPresent(reader::schema);
          return records.isPresent() ? reader.json(records.get()) : reader.json(source.pattern());
        });
  }

  private static boolean areLines(TextSource source, List<TextFile> files) throws IOException {
    TextOptions options = source.options();
    if (options.flag("multiLine").orElse(false)) {
      return false;
    }
    if (!files.isEmpty() && !JsonLines.mayBeLines(files.get(0))) {
      return false;
    }
    return !options.failsFast()
        || (options.encoding().orElse(StandardCharsets.UTF_8).equals(StandardCharsets.UTF_8)
            && JsonLines.areWhole(source.lines()));
  }

  private static Dataset<String> records(TextSource source, List<TextFile> files) {
    TextOptions options = source.options();
    List<String> encodings =
        Tasks.collect(
            Tasks.spread(source.spark(), files),
            file -> JsonRecords.check(file, options),
            String.class);
    int western = encodings.indexOf(Encodings.WESTERN.name());
    if (western >= 0) {
      source.remarkOnEncoding(files.get(western), encodings.get(western));
    }
    Map<Path, String> partitions = partitions(source);
    List<Document> documents = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      TextFile file = files.get(i);
      documents.add(
          new Document(
              file,
              encodings.get(i),
              partitions.getOrDefault(new Path(file.uri()), NO_PARTITIONS)));
    }
    JavaRDD<String> lines =
        Tasks.spread(source.spark(), documents).flatMap(document -> document.records(options));
    return source.spark().createDataset(lines.rdd(), Encoders.STRING());
  }

  /** Each file's partition values, as a JSON object. */
  private static Map<Path, String> partitions(TextSource source) {
    Column[] columns =
        source.partitions().stream()
            .map(name -> col(TypedColumn.quote(name)))
            .toArray(Column[]::new);
    if (columns.length == 0) {
      return Map.of();
    }
    return source
        .reader()
        .format("binaryFile")
        .load(source.pattern())
        .select(col("_metadata.file_path"), to_json(struct(columns)))
        .collectAsList()
        .stream()
        .collect(
            Collectors.toMap(
                row -> new Path(URI.create(row.getString(0))), row -> row.getString(1)));
  }

  private record Document(TextFile file, String encoding, String partitions)
      implements Serializable {
    Iterator<String> records(TextOptions options) throws IOException {
      JsonRecords records = new JsonRecords(file, Charset.forName(encoding), options);
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(records));
      return StreamSupport.stream(
              Spliterators.spliteratorUnknownSize(records, Spliterator.ORDERED), false)
          .map(this::withPartitions)
          .iterator();
    }

    private String withPartitions(String record) {
      if (partitions.equals(NO_PARTITIONS)) {
        return record;
      }
      return record.equals("{}")
          ? partitions
          : record.substring(0, record.length() - 1) + "," + partitions.substring(1);
    }
  }
}
