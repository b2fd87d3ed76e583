package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Map;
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
      description = "parquet, json, orc or any Spark data source. Default: told from the files.")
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

  Path path() {
    if (path.isBlank()) {
      throw new WrongCallException("--input is empty; give a file, a folder or a glob");
    }
    return new Path(path);
  }

  Dataset<Row> read(JobContext context) throws IOException {
    Format named = formatName == null ? null : Format.named(formatName);
    if (named != null && !named.isKnown()) {
      return load(reader(context, named), path);
    }
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(readOptions);
    InputFiles files =
        InputFiles.find(context, path(), Boolean.parseBoolean(options.get("recursiveFileLookup")));
    Format format = named == null ? files.format() : named;
    DataFrameReader reader = reader(context, format);
    if (format.equals(Format.JSON)) {
      JsonLines.check(context.spark(), files.pattern(), options);
    }
    return load(reader, files.pattern());
  }

  private DataFrameReader reader(JobContext context, Format format) {
    DataFrameReader reader =
        context
            .spark()
            .read()
            .format(format.name())
            .options(format.readOptions())
            .options(readOptions);
    if (schema == null) {
      return reader;
    }
    try {
      return reader.schema(StructType.fromDDL(schema));
    } catch (Exception failure) {
      throw new WrongCallException("--schema", failure);
    }
  }

  private Dataset<Row> load(DataFrameReader reader, String location) {
    Dataset<Row> rows;
    try {
      rows = reader.load(location);
    } catch (Exception failure) {
      if (Failures.isUnknownSource(failure)) {
        throw new WrongCallException("--input-format", failure);
      }
      throw new JobFailedException("Cannot read " + path, failure);
    }
    if (rows.schema().isEmpty()) {
      throw new JobFailedException(path + " has no row to take the columns from; give --schema");
    }
    return rows;
  }
}
