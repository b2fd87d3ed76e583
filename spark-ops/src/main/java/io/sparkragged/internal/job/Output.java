package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.formats.internal.text.csv.CsvOutput;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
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

  /** Gives a writer the folder to fill. */
  private interface Place {
    void write(Consumer<Path> writer) throws IOException;
  }

  /** Call this before reading: it may restore the input, and a refusal should come at once. */
  Destination prepare(JobContext context, Input... inputs) throws IOException {
    Destination destination = destination(context, List.of(inputs));
    badRows.prepare(context, List.of(inputs), path, overwrite);
    return destination;
  }

  private Destination destination(JobContext context, List<Input> inputs) throws IOException {
    if (path == null) {
      if (formatName != null || !writeOptions.isEmpty()) {
        throw new WrongCallException("--output-format and --write-option need --output");
      }
      return new Preview(context);
    }
    Path target = folder("--output", path);
    inputs.forEach(input -> input.output = Optional.of(target));
    format(target).requireKnown("--write-option", writeOptions);
    requirePortableCompression(format(target));
    if (isDeltaTable(context, target)) {
      StagedOutput.requirePermission(target, overwrite);
      // A new version in the table's own log replaces the rows at once, and keeps the history.
      return (rows, lastStep) ->
          write(rows, lastStep, target, SaveMode.Overwrite, writer -> writer.accept(target));
    }
    StagedOutput staged = StagedOutput.prepare(context, "--output", target, inputs, overwrite);
    return (rows, lastStep) -> write(rows, lastStep, target, SaveMode.ErrorIfExists, staged::write);
  }

  private Format format(Path target) {
    return formatName == null
        ? Format.ofFileName(target.getName()).orElse(Format.PARQUET)
        : Format.named(formatName);
  }

  private void requirePortableCompression(Format format) {
    boolean text = format.equals(Format.JSON) || format.separator().isPresent();
    writeOptions.forEach(
        (key, value) -> {
          if (text && key.matches("(?i)compression|codec") && value.matches("(?i)lz4|snappy")) {
            throw new WrongCallException(
                "%s=%s would write %s in Hadoop's block format, which other tools cannot open; use gzip"
                    .formatted(key, value, format.name()));
          }
        });
  }

  /** Whether the output is a Delta table that is to be written as one. */
  private boolean isDeltaTable(JobContext context, Path target) throws IOException {
    Path real = RealPaths.of(context.hadoop(), target);
    return Table.Kind.DELTA.source.equalsIgnoreCase(formatName)
        && Table.around(context.hadoop(), List.of(real))
            .equals(Optional.of(new Table(Table.Kind.DELTA, real)));
  }

  static Path folder(String option, String path) {
    if (path.isBlank()) {
      throw new WrongCallException(option + " is empty; give the folder to write");
    }
    return new Path(path);
  }

  private String write(
      Dataset<Row> rows, IORunnable lastStep, Path target, SaveMode mode, Place place)
      throws IOException {
    Format format = format(target);
    boolean gzip = target.getName().toLowerCase(Locale.ROOT).endsWith(".gz");
    Dataset<Row> cells =
        format.separator().isEmpty()
            ? rows
            : CsvOutput.flatten(
                rows,
                Format.JSON.writeOptions(),
                writeOptions.getOrDefault("nullValue", CsvOutput.ROW_OF_NULLS));
    Observation written = new Observation();
    place.write(
        folder -> {
          cells
              .observe(written, count(lit(1)).as("rows"))
              .write()
              .mode(mode)
              .format(format.source())
              .options(format.writeOptions())
              .options(gzip ? Map.of("compression", "gzip") : Map.<String, String>of())
              .options(writeOptions)
              .save(folder.toString());
          Uncheck.run(lastStep);
        });
    return "Wrote %s to %s as %s"
        .formatted(Destination.rowCount(rowCount(written)), target, format.name());
  }

  private static long rowCount(Observation written) {
    try {
      return (Long) written.getAsJava().getOrDefault("rows", 0L);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The job was interrupted");
    }
  }
}
