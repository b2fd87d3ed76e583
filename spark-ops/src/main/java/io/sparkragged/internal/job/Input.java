package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.FileSources;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.ExactTimes;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a job reads, and what is known of it before it is read. */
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

  Format format(JobContext context, InputFiles files) throws IOException {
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

  Map<String, String> options() {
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

  Path path() {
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
    return new InputReader(context, this).read(marked);
  }

  /** The columns whose types Spark infers from the names of folders. */
  StructType partitionColumns(JobContext context) throws IOException {
    return files(context)
        .filter(found -> table == null)
        .map(found -> new PartitionPruner(context, options(), schema()).columns(found))
        .orElse(new StructType());
  }

  Optional<StructType> schema() {
    try {
      return Optional.ofNullable(schema).map(StructType::fromDDL);
    } catch (Exception failure) {
      throw new WrongCallException("--schema", failure);
    }
  }
}
