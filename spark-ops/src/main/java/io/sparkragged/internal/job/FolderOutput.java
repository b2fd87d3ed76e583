package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** The {@code --output} folder: plain files, or a table that keeps a log there. */
final class FolderOutput {
  private FolderOutput() {}

  /** Refuses a folder that must not be written. */
  static Destination prepare(
      JobContext context, Path target, ResultWriter writer, List<Input> inputs, boolean overwrite)
      throws IOException {
    String source = writer.format().source();
    Path real = RealPaths.of(context.hadoop(), target);
    boolean exists = real.getFileSystem(context.hadoop()).exists(real);
    boolean isTable = Table.sourceAt(context, target).filter(source::equalsIgnoreCase).isPresent();
    // Iceberg's log holds absolute paths, so its table cannot be written elsewhere and moved.
    if (source.equalsIgnoreCase(Table.Kind.ICEBERG.source)) {
      if (exists && !isTable) {
        throw new WrongCallException(
            "Will not replace %s, which is no Iceberg table, by one; name a new folder"
                .formatted(target));
      }
      new OverwriteGuard(context, "--output", target, inputs).checkPlace();
      String name = Table.address(context, source, target);
      return new TableOutput(context, name, target.toString(), writer, true, inputs)
          .prepare(overwrite);
    }
    Optional<String> partial = writer.partialOverwrite(context.spark());
    if (isTable) {
      StagedOutput.requirePermission(target, overwrite);
      new OverwriteGuard(context, "--output", target, inputs).checkVersion(partial.isEmpty());
      // A new version in the table's own log replaces the rows at once, and keeps the history.
      Consumer<DataFrameWriter<Row>> version =
          table ->
              table
                  .mode(SaveMode.Overwrite)
                  .option("overwriteSchema", partial.isEmpty())
                  .save(real.toString());
      return (rows, lastStep) ->
          summary(writer.write(Destination.computed(rows, lastStep), version), target, writer);
    }
    if (exists && overwrite && !writer.partitionBy().isEmpty() && partial.isPresent()) {
      throw new WrongCallException(
          "%s asks to keep the other partitions, but --overwrite replaces all of %s; give the partition's own folder as --output, or --write-option partitionOverwriteMode=static"
              .formatted(partial.get(), target));
    }
    StagedOutput staged = StagedOutput.prepare(context, "--output", target, inputs, overwrite);
    return (rows, lastStep) -> summary(stage(staged, writer, rows, lastStep), target, writer);
  }

  /** Writes beside the folder, swaps the files in, and returns the number of rows. */
  static long stage(
      StagedOutput staged, ResultWriter writer, Dataset<Row> rows, Optional<IORunnable> lastStep)
      throws IOException {
    long[] count = {0};
    staged.write(
        folder -> {
          count[0] = writer.write(rows, files -> files.save(folder.toString()));
          lastStep.ifPresent(Uncheck::run);
        });
    return count[0];
  }

  private static String summary(long rows, Path target, ResultWriter writer) {
    return "Wrote %s to %s as %s"
        .formatted(Destination.rowCount(rows), target, writer.format().name());
  }
}
