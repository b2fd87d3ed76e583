package io.sparkragged.internal.job;

import io.sparkragged.internal.text.CsvInput;
import io.sparkragged.internal.text.JsonInput;
import io.sparkragged.internal.text.TextOptions;
import io.sparkragged.internal.text.TextSource;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a job reads, and the reading. */
final class Input {
  @Option(
      names = "--input",
      required = true,
      paramLabel = "PATH",
      order = 10,
      description = "A file, a folder or a glob.")
  String path = "";

  @Option(
      names = "--input-format",
      paramLabel = "FORMAT",
      order = 11,
      description =
          "parquet, json, csv, tsv, orc, arrow, tfrecord or any Spark data source. Default: told from the files.")
  @Nullable String formatName;

  @Option(
      names = "--schema",
      paramLabel = "COLUMNS",
      order = 12,
      description = "The input's columns, as in 'id bigint, a array<float>'.")
  @Nullable String schema;

  @Option(
      names = "--read-option",
      paramLabel = "KEY=VALUE",
      order = 13,
      description = "An option for Spark's reader. May be repeated.")
  Map<String, String> readOptions = new TreeMap<>();

  /** Columns of text that look like numbers or dates, and a value that shows why they are text. */
  final Map<String, String> untyped = new TreeMap<>();

  Path path() {
    if (path.isBlank()) {
      throw new WrongCallException("--input is empty; give a file, a folder or a glob");
    }
    return new Path(path);
  }

  Dataset<Row> read(JobContext context) throws IOException {
    Format named = formatName == null ? null : Format.named(formatName);
    if (named != null && !named.isKnown()) {
      return withColumns(load(context, named, path));
    }
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(readOptions);
    InputFiles files =
        InputFiles.find(context, path(), Boolean.parseBoolean(options.get("recursiveFileLookup")));
    Format format = named == null ? files.format() : named;
    if (format.equals(Format.JSON) || format.separator().isPresent()) {
      return withColumns(readText(context, format, files));
    }
    return withColumns(load(context, format, files.pattern()));
  }

  private Dataset<Row> readText(JobContext context, Format format, InputFiles files)
      throws IOException {
    TextOptions options;
    try {
      options = new TextOptions(readOptions);
    } catch (IllegalArgumentException | DateTimeException wrong) {
      throw new WrongCallException("--read-option", wrong);
    }
    TextSource source =
        new TextSource(
            context.spark(),
            files.pattern(),
            files.folder(),
            options,
            schema(),
            context.err()::println,
            untyped::put);
    return format.separator().isPresent()
        ? CsvInput.read(source, format.separator().get())
        : JsonInput.read(source);
  }

  private Optional<StructType> schema() {
    try {
      return Optional.ofNullable(schema).map(StructType::fromDDL);
    } catch (Exception failure) {
      throw new WrongCallException("--schema", failure);
    }
  }

  private Dataset<Row> load(JobContext context, Format format, String location) {
    DataFrameReader reader = context.spark().read().format(format.source()).options(readOptions);
    schema().ifPresent(reader::schema);
    try {
      return reader.load(location);
    } catch (Exception failure) {
      if (Failures.isUnknownSource(failure)) {
        throw new WrongCallException("--input-format", failure);
      }
      throw new JobFailedException("Cannot read " + path, failure);
    }
  }

  private Dataset<Row> withColumns(Dataset<Row> rows) {
    if (rows.schema().isEmpty()) {
      throw new JobFailedException(path + " has no row to take the columns from; give --schema");
    }
    return rows;
  }
}
