package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where a job's rows go, and the writing. */
final class Output {
  @Option(
      names = "--output",
      paramLabel = "PATH",
      order = 30,
      description = "The folder to write. Default: print the first rows.")
  @Nullable String path;

  @Option(
      names = "--output-table",
      paramLabel = "NAME",
      order = 30,
      description = "The table of a catalog to write, in place of --output.")
  @Nullable String table;

  @Option(
      names = "--partition-by",
      paramLabel = "A,B",
      order = 32,
      description = "The columns whose values name the output's subfolders, as in day=7.")
  List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--output-format",
      paramLabel = "FORMAT",
      order = 31,
      description =
          "parquet, json, csv, tsv, orc, arrow, tfrecord or any Spark data source. Default: by the extension, else parquet.")
  @Nullable String formatName;

  @Option(
      names = "--write-option",
      paramLabel = "KEY=VALUE",
      order = 32,
      description = "An option for Spark's writer. May be repeated.")
  Map<String, String> writeOptions = new TreeMap<>();

  @Option(
      names = "--overwrite",
      order = 33,
      description = "Replace existing output, once the new output is complete.")
  boolean overwrite;

  @Mixin final BadRows badRows = new BadRows();

  /** Call this before reading: it may restore the input, and a refusal should come at once. */
  Destination prepare(JobContext context, List<Input> inputs) throws IOException {
    Optional<Path> folder = Optional.ofNullable(path).map(given -> folder("--output", given));
    Destination destination;
    if (folder.isPresent() && table != null) {
      throw new WrongCallException("Give --output or --output-table, not both");
    } else if (folder.isPresent()) {
      inputs.forEach(input -> input.output = folder);
      destination =
          FolderOutput.prepare(
              context, folder.get(), writer(context, folder.get()), inputs, overwrite);
    } else if (table != null) {
      destination =
          new TableOutput(context, table, table, tableWriter(context), formatName != null, inputs)
              .prepare(overwrite);
    } else if (formatName != null || !writeOptions.isEmpty() || !partitionBy.isEmpty()) {
      throw new WrongCallException(
          "--output-format, --write-option and --partition-by need --output or --output-table");
    } else {
      destination = new Preview(context);
    }
    badRows.prepare(context, inputs, folder, overwrite);
    return destination;
  }

  private ResultWriter writer(JobContext context, Path target) throws IOException {
    Optional<String> named =
        formatName == null ? Table.sourceAt(context, target) : Optional.of(formatName);
    Format format =
        named
            .map(Format::named)
            .or(() -> Format.ofFileName(target.getName()))
            .orElse(Format.PARQUET);
    checkOptions(format);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (target.getName().toLowerCase(Locale.ROOT).endsWith(".gz")) {
      options.put("compression", "gzip");
    }
    options.putAll(writeOptions);
    return new ResultWriter(format, options, partitionBy);
  }

  private ResultWriter tableWriter(JobContext context) {
    String name =
        Objects.requireNonNullElse(
            formatName, context.spark().conf().get("spark.sql.sources.default"));
    // A table that names this library's source could not be read without the library.
    Format format =
        name.equalsIgnoreCase("parquet") ? Format.ofTable("parquet", Map.of()) : Format.named(name);
    checkOptions(format);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // A new table is also read with these options.
    format.separator().ifPresent(separator -> options.put("multiLine", "true"));
    options.putAll(writeOptions);
    return new ResultWriter(format, options, partitionBy);
  }

  private void checkOptions(Format format) {
    format.requireKnown("--write-option", writeOptions);
    writeOptions.forEach(
        (key, value) -> {
          if (format.isText()
              && key.matches("(?i)compression|codec")
              && value.matches("(?i)lz4|snappy")) {
            throw new WrongCallException(
                "%s=%s would write %s in Hadoop's block format, which other tools cannot open; use gzip"
                    .formatted(key, value, format.name()));
          }
        });
  }

  static Path folder(String option, String path) {
    if (path.isBlank()) {
      throw new WrongCallException(option + " is empty; give the folder to write");
    }
    return new Path(path);
  }
}
