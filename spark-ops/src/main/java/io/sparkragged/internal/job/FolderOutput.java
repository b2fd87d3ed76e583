package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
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
    if (Table.sourceAt(context, target).filter(source::equalsIgnoreCase).isPresent()) {
      StagedOutput.requirePermission(target, overwrite);
      if (inputs.get(0).where != null && inputs.get(0).places(context).contains(real)) {
        TableOutput.requirePartial(context, writer, target.toString());
      }
      // A new version in the table's own log replaces the rows at once, and keeps the history.
      return direct(context, target, writer, SaveMode.Overwrite);
    }
    Optional<String> partial = writer.partialOverwrite(context.spark());
    if (exists && overwrite && !writer.partitionBy().isEmpty() && partial.isPresent()) {
      throw new WrongCallException(
          "%s asks to keep the other partitions, but --overwrite replaces all of %s; give the partition's own folder as --output, or --write-option partitionOverwriteMode=static"
              .formatted(partial.get(), target));
    }
    StagedOutput staged = StagedOutput.prepare(context, "--output", target, inputs, overwrite);
    // Iceberg's log holds absolute paths, so its table cannot be written elsewhere and moved.
    if (source.equalsIgnoreCase(Table.Kind.ICEBERG.source)) {
      if (exists) {
        throw new WrongCallException(
            "Will not replace %s, which is no Iceberg table, by one; name a new folder"
                .formatted(target));
      }
      return direct(context, target, writer, SaveMode.ErrorIfExists);
    }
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

  private static Destination direct(
      JobContext context, Path target, ResultWriter writer, SaveMode mode) throws IOException {
    String path = Table.address(context, writer.format().source(), target);
    boolean replacesAll =
        mode == SaveMode.Overwrite && writer.partialOverwrite(context.spark()).isEmpty();
    return (rows, lastStep) ->
        summary(
            writer.write(
                Destination.computed(rows, lastStep),
                table -> table.mode(mode).option("overwriteSchema", replacesAll).save(path)),
            target,
            writer);
  }

  private static String summary(long rows, Path target, ResultWriter writer) {
    return "Wrote %s to %s as %s"
        .formatted(Destination.rowCount(rows), target, writer.format().name());
  }
}
