package io.sparkragged.internal.job;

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
import java.time.DateTimeException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Reads an {@link Input} through the source that suits it, and applies its condition. */
record InputReader(JobContext context, Input input) {
  Dataset<Row> read(boolean marked) throws IOException {
    Dataset<Row> rows = rows(marked);
    if (FaultColumns.dropFrom(rows).schema().isEmpty()) {
      throw new JobFailedException(
          input.name() + " has no row to take the columns from; give --schema");
    }
    if (input.where == null) {
      return rows;
    }
    RowFilter filter = new RowFilter(input.where);
    StructType partitions = marked ? input.partitionColumns(context) : new StructType();
    return blamingWhere(
        () -> marked ? filter.applyKeepingFaults(rows, partitions) : filter.apply(rows));
  }

  /** Runs a step that opens no file, so that the condition is at fault and not the data. */
  private <T> T blamingWhere(Callable<T> step) {
    try {
      return step.call();
    } catch (Exception failure) {
      throw new WrongCallException(
          input.option.equals("--input") ? "--where" : input.option + "-where", failure);
    }
  }

  private Dataset<Row> rows(boolean marked) throws IOException {
    if (input.table != null) {
      Map<String, String> options = input.options();
      if (isReplaced()) {
        options.putIfAbsent(Nanoseconds.TRUNCATE, "false");
      }
      return new InputTable(context, input.option, input.table).read(options);
    }
    Optional<InputFiles> found = input.files(context);
    if (found.isEmpty()) {
      String source = Objects.requireNonNull(input.formatName);
      boolean isFolder =
          Table.Kind.isSource(source) && Table.sourceAt(context, input.path()).isPresent();
      return load(
          reader(Format.named(source)),
          isFolder ? Table.address(context, source, input.path()) : input.name());
    }
    InputFiles files = input.where == null ? found.get() : pruned(found.get(), input.where);
    Format format = input.format(context, files);
    if (format.isText()) {
      return readText(format, files, marked);
    }
    DataFrameReader reader = reader(format);
    if (format.name().equals("orc")) {
      format.requireKnown("--read-option", input.readOptions);
      return loadOrc(reader, files);
    }
    if (format.equals(Format.PARQUET) || format.name().equals("arrow")) {
      askAboutNanoseconds(reader);
    }
    if (!marked || !format.equals(Format.TFRECORD)) {
      return load(reader, files.pattern());
    }
    reader.option("reasonColumn", FaultColumns.FAULT).option("recordColumn", FaultColumns.RECORD);
    input
        .schema()
        .map(given -> given.add(FaultColumns.FAULT, "string").add(FaultColumns.RECORD, "binary"))
        .ifPresent(reader::schema);
    return load(reader, files.pattern());
  }

  /**
   * Leaves out the partitions that hold no wanted row, before any file is opened for its schema.
   */
  private InputFiles pruned(InputFiles all, String condition) {
    PartitionPruner pruner = new PartitionPruner(context, input.options(), input.schema());
    Optional<InputFiles> fewer = blamingWhere(() -> pruner.prune(all, new RowFilter(condition)));
    if (fewer.isPresent() && !input.options().containsKey(PartitionPruner.BASE_PATH)) {
      input.readOptions.put(PartitionPruner.BASE_PATH, all.input().toString());
    }
    return fewer.orElse(all);
  }

  /** Digits may be lost with a warning, unless the output replaces the files that have them. */
  private void askAboutNanoseconds(DataFrameReader reader) throws IOException {
    if (!input.options().containsKey(Nanoseconds.TRUNCATE)) {
      reader.option(Nanoseconds.TRUNCATE, isReplaced() ? "false" : Nanoseconds.WARN);
    }
    if (input.addsNanoseconds) {
      reader.option(Nanoseconds.PREFIX, ExactTimes.PREFIX);
      input.schema().map(ExactTimes::addTo).ifPresent(reader::schema);
    }
  }

  private boolean isReplaced() throws IOException {
    if (input.output.isEmpty()) {
      return false;
    }
    Path folder = RealPaths.of(context.hadoop(), input.output.get());
    return input.places(context).stream().anyMatch(place -> RealPaths.isWithin(place, folder));
  }

  private Dataset<Row> readText(Format format, InputFiles files, boolean marked)
      throws IOException {
    TextOptions options;
    try {
      options = new TextOptions(input.options(), marked);
      options.requireKnown(format.source());
    } catch (IllegalArgumentException | DateTimeException wrong) {
      throw new WrongCallException("--read-option", wrong);
    }
    TextSource source =
        new TextSource(
            context.spark(),
            files.pattern(),
            options,
            input.schema(),
            context.err()::println,
            input.untyped::put);
    return format.separator().isPresent()
        ? CsvInput.read(source, format.separator().get())
        : JsonInput.read(source);
  }

  private DataFrameReader reader(Format format) {
    DataFrameReader reader =
        context
            .spark()
            .read()
            .format(format.source())
            .options(format.readOptions())
            .options(input.options());
    input.schema().ifPresent(reader::schema);
    return reader;
  }

  private Dataset<Row> load(DataFrameReader reader, String location) {
    try {
      return reader.load(location);
    } catch (Exception failure) {
      throw new JobFailedException("Cannot read " + input.name(), failure);
    }
  }

  private Dataset<Row> loadOrc(DataFrameReader reader, InputFiles files) {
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
