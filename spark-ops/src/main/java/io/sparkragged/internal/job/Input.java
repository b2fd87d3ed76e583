package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.FileSources;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.OrcSchemas;
import io.sparkragged.formats.internal.RowFilter;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.csv.CsvInput;
import io.sparkragged.formats.internal.text.json.JsonInput;
import io.sparkragged.internal.frame.ExactTimes;
import java.io.IOException;
import java.net.URI;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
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
      paramLabel = "PATH",
      order = 10,
      description = "A file, a folder or a glob.")
  @Nullable String path;

  @Option(
      names = "--input-table",
      paramLabel = "NAME",
      order = 10,
      description = "A table or view of a catalog, in place of --input.")
  @Nullable String table;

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

  @Option(
      names = "--where",
      paramLabel = "SQL",
      order = 13,
      description = "Read only the rows for which this condition holds.")
  @Nullable String where;

  /** The option that names the path, for messages. */
  String option = "--input";

  /** Columns of text that look like numbers or dates, and a value that shows why they are text. */
  final Map<String, String> untyped = new TreeMap<>();

  /** Whether the job sets the schema itself, once it knows its other input. */
  boolean getsSchemaLater;

  /** The job's output, which may lie inside the input. */
  Optional<Path> output = Optional.empty();

  /** Whether the rows get the columns of {@link ExactTimes}, which the job must not write. */
  boolean addsNanoseconds;

  private @Nullable InputFiles files;

  /** Refuses options that name no input, or two. */
  void checkCall() {
    if ((path == null) == (table == null)) {
      throw new WrongCallException("Give either %1$s PATH or %1$s-table NAME".formatted(option));
    } else if (table != null && (formatName != null || schema != null)) {
      throw new WrongCallException(
          "%s-table has a format and a schema of its own; give neither".formatted(option));
    }
  }

  /** The path or the table, for messages. */
  String name() {
    return Objects.requireNonNullElse(table == null ? path : table, "");
  }

  /**
   * The real paths of the files and folders that the input stands for, as far as they are known.
   */
  List<Path> places(JobContext context) throws IOException {
    return table == null
        ? InputFiles.realMatches(context.hadoop(), path())
        : new InputTable(context, option, table).places();
  }

  /** The file that is being read, if it is known to be the only one. */
  Optional<URI> onlyFile() {
    return Optional.ofNullable(files).flatMap(InputFiles::onlyFile);
  }

  /**
   * The files, as they were at the first call, with those that {@code --where} leaves out. A
   * database, a view or a table with a log has none to go by.
   */
  Optional<InputFiles> files(JobContext context) throws IOException {
    if (files == null && table != null) {
      files = new InputTable(context, option, table).files().orElse(null);
    } else if (files == null && readsFiles(context)) {
      boolean readsAnyFile = formatName != null && !Format.named(formatName).isKnown();
      files = new InputSearch(context, path(), options(), output, readsAnyFile).find();
    }
    return Optional.ofNullable(files);
  }

  /** Tells whether the columns' types are inferred from their values. */
  boolean infersTypes(JobContext context) throws IOException {
    Optional<InputFiles> found = files(context);
    if (table != null || found.isEmpty()) {
      return false;
    }
    Format format = format(context, found.get());
    return format.isText() || format.equals(Format.TFRECORD);
  }

  private Format format(JobContext context, InputFiles files) throws IOException {
    return formatName == null ? files.format(context.hadoop()) : Format.named(formatName);
  }

  boolean keepsInferredTypes() {
    return schema == null && !getsSchemaLater;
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
    Optional.ofNullable(files)
        .flatMap(InputFiles::nameFilter)
        .ifPresent(filter -> options.put("pathGlobFilter", filter));
    return options;
  }

  private boolean readsFiles(JobContext context) throws IOException {
    if (formatName == null) {
      formatName = Table.sourceAt(context, path()).orElse(null);
    }
    try {
      return formatName == null
          || Format.named(formatName).isKnown()
          || FileSources.includes(context.spark(), formatName);
    } catch (Exception failure) {
      throw new WrongCallException("--input-format", failure);
    }
  }

  private Path path() {
    if (path == null || path.isBlank()) {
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
      throw new JobFailedException(name() + " has no row to take the columns from; give --schema");
    }
    if (where == null) {
      return rows;
    }
    RowFilter filter = new RowFilter(where);
    StructType partitions = marked ? partitionColumns(context) : new StructType();
    return blamingWhere(
        () -> marked ? filter.applyKeepingFaults(rows, partitions) : filter.apply(rows));
  }

  /** Runs a step that opens no file, so that the condition is at fault and not the data. */
  private <T> T blamingWhere(Callable<T> step) {
    try {
      return step.call();
    } catch (Exception failure) {
      throw new WrongCallException(
          option.equals("--input") ? "--where" : option + "-where", failure);
    }
  }

  /** The columns whose types Spark infers from the names of folders. */
  StructType partitionColumns(JobContext context) throws IOException {
    return files(context)
        .filter(found -> table == null)
        .map(found -> new PartitionPruner(context, options(), schema()).columns(found))
        .orElse(new StructType());
  }

  private Dataset<Row> rows(JobContext context, boolean marked) throws IOException {
    if (table != null) {
      Map<String, String> options = options();
      if (isReplaced(context)) {
        options.putIfAbsent(Nanoseconds.TRUNCATE, "false");
      }
      return new InputTable(context, option, table).read(options);
    }
    Optional<InputFiles> found = files(context);
    if (found.isEmpty()) {
      String source = Objects.requireNonNull(formatName);
      boolean isFolder = Table.Kind.isSource(source) && Table.sourceAt(context, path()).isPresent();
      return load(
          reader(context, Format.named(source)),
          isFolder ? Table.address(context, source, path()) : name());
    }
    InputFiles files = where == null ? found.get() : pruned(context, found.get(), where);
    Format format = format(context, files);
    if (format.isText()) {
      return readText(context, format, files, marked);
    }
    DataFrameReader reader = reader(context, format);
    if (format.name().equals("orc")) {
      format.requireKnown("--read-option", readOptions);
      return loadOrc(context, reader, files);
    }
    if (format.equals(Format.PARQUET) || format.name().equals("arrow")) {
      askAboutNanoseconds(context, reader);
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

  /**
   * Leaves out the partitions that hold no wanted row, before any file is opened for its schema.
   */
  private InputFiles pruned(JobContext context, InputFiles all, String condition) {
    PartitionPruner pruner = new PartitionPruner(context, options(), schema());
    Optional<InputFiles> fewer = blamingWhere(() -> pruner.prune(all, new RowFilter(condition)));
    if (fewer.isPresent() && !options().containsKey(PartitionPruner.BASE_PATH)) {
      readOptions.put(PartitionPruner.BASE_PATH, all.input().toString());
    }
    return fewer.orElse(all);
  }

  /** Digits may be lost with a warning, unless the output replaces the files that have them. */
  private void askAboutNanoseconds(JobContext context, DataFrameReader reader) throws IOException {
    if (!options().containsKey(Nanoseconds.TRUNCATE)) {
      reader.option(Nanoseconds.TRUNCATE, isReplaced(context) ? "false" : Nanoseconds.WARN);
    }
    if (addsNanoseconds) {
      reader.option(Nanoseconds.PREFIX, ExactTimes.PREFIX);
      schema().map(ExactTimes::addTo).ifPresent(reader::schema);
    }
  }

  private boolean isReplaced(JobContext context) throws IOException {
    if (output.isEmpty()) {
      return false;
    }
    Path folder = RealPaths.of(context.hadoop(), output.get());
    return places(context).stream().anyMatch(place -> RealPaths.isWithin(place, folder));
  }

  private Dataset<Row> readText(JobContext context, Format format, InputFiles files, boolean marked)
      throws IOException {
    TextOptions options;
    try {
      options = new TextOptions(options(), marked);
      options.requireKnown(format.source());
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
            .options(options());
    schema().ifPresent(reader::schema);
    return reader;
  }

  private Dataset<Row> load(DataFrameReader reader, String location) {
    try {
      return reader.load(location);
    } catch (Exception failure) {
      throw new JobFailedException("Cannot read " + name(), failure);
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
