package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.FileSources;
import io.sparkragged.formats.internal.OrcSchemas;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.csv.CsvInput;
import io.sparkragged.formats.internal.text.json.JsonInput;
import java.io.IOException;
import java.net.URI;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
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

  /** The option that names the path, for messages. */
  String option = "--input";

  /** Columns of text that look like numbers or dates, and a value that shows why they are text. */
  final Map<String, String> untyped = new TreeMap<>();

  /** The job's output, which may lie inside the input. */
  Optional<Path> output = Optional.empty();

  private @Nullable InputFiles files;

  /** The file that is being read, if it is known to be the only one. */
  Optional<URI> onlyFile() {
    return Optional.ofNullable(files).flatMap(InputFiles::onlyFile);
  }

  /** The files, as they were at the first call. A table or a database has none to go by. */
  Optional<InputFiles> files(JobContext context) throws IOException {
    if (files == null && readsFiles(context)) {
      files = new InputSearch(context, path(), options(), output).find();
    }
    return Optional.ofNullable(files);
  }

  boolean isRecursive() {
    return Boolean.parseBoolean(options().get(InputSearch.RECURSIVE));
  }

  boolean skipsCorruptFiles(JobContext context) {
    String setting = context.spark().conf().get("spark.sql.files.ignoreCorruptFiles");
    return Boolean.parseBoolean(options().getOrDefault("ignoreCorruptFiles", setting));
  }

  private Map<String, String> options() {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(readOptions);
    return options;
  }

  private boolean readsFiles(JobContext context) {
    try {
      return formatName == null
          || Format.named(formatName).isKnown()
          || FileSources.includes(context.spark(), formatName);
    } catch (Exception failure) {
      throw new WrongCallException("--input-format", failure);
    }
  }

  Path path() {
    if (path.isBlank()) {
      throw new WrongCallException(option + " is empty; give a file, a folder or a glob");
    }
    return new Path(path);
  }

  /**
   * With {@code marked}, a record that cannot be parsed is a row too. A format that has such
   * records then adds {@link FaultColumns}.
   */
  Dataset<Row> read(JobContext context, boolean marked) throws IOException {
    Dataset<Row> rows = rows(context, marked);
    if (FaultColumns.dropFrom(rows).schema().isEmpty()) {
      throw new JobFailedException(path + " has no row to take the columns from; give --schema");
    }
    return rows;
  }

  private Dataset<Row> rows(JobContext context, boolean marked) throws IOException {
    Optional<InputFiles> found = files(context);
    if (found.isEmpty()) {
      return load(reader(context, Format.named(Objects.requireNonNull(formatName))), path);
    }
    InputFiles files = found.get();
    Format format = formatName == null ? files.format(context.hadoop()) : Format.named(formatName);
    if (format.equals(Format.JSON) || format.separator().isPresent()) {
      return readText(context, format, files, marked);
    }
    DataFrameReader reader = reader(context, format);
    if (format.name().equals("orc")) {
      format.requireKnown("--read-option", readOptions);
      return loadOrc(context, reader, files);
    }
    if (!marked || !format.equals(Format.TFRECORD)) {
      return load(reader, files.pattern());
    }
    reader.option("reasonColumn", FaultColumns.FAULT).option("recordColumn", FaultColumns.RECORD);
    schema()
        .map(given -> given.add(FaultColumns.FAULT, "string").add(FaultColumns.RECORD, "binary"))
        .ifPresent(reader::schema);
    return load(reader, files.pattern());
  }

  private Dataset<Row> readText(JobContext context, Format format, InputFiles files, boolean marked)
      throws IOException {
    TextOptions options;
    try {
      options = new TextOptions(readOptions, marked);
    } catch (IllegalArgumentException | DateTimeException wrong) {
      throw new WrongCallException("--read-option", wrong);
    }
    TextSource source =
        new TextSource(
            context.spark(),
            files.pattern(),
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

  private DataFrameReader reader(JobContext context, Format format) {
    DataFrameReader reader =
        context
            .spark()
            .read()
            .format(format.source())
            .options(format.readOptions())
            .options(readOptions);
    schema().ifPresent(reader::schema);
    return reader;
  }

  private Dataset<Row> load(DataFrameReader reader, String location) {
    try {
      return reader.load(location);
    } catch (Exception failure) {
      throw new JobFailedException("Cannot read " + path, failure);
    }
  }

  private Dataset<Row> loadOrc(JobContext context, DataFrameReader reader, InputFiles files) {
    try {
      return load(reader, files.pattern());
    } catch (JobFailedException failure) {
      if (!ExceptionUtils.getStackTrace(failure).contains("[CANNOT_MERGE_")) {
        throw failure;
      }
      return load(reader.schema(OrcSchemas.merge(context.spark(), files.paths())), files.pattern());
    }
  }
}
