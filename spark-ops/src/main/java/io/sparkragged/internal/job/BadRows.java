package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.badrows.Attempts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --bad-rows} option, and the run of a job that has it. */
final class BadRows {
  @Option(
      names = "--bad-rows",
      paramLabel = "PATH",
      order = 34,
      description =
          "Write the input rows that fail to this folder, as Parquet with the reason, and go on.")
  @Nullable String path;

  private @Nullable StagedOutput staged;

  /** A job from its input on. It returns the start of the closing line. */
  interface Work {
    String run(BadRowSplitter splitter) throws IOException;
  }

  boolean isGiven() {
    return path != null;
  }

  /** Call this before reading, so that a refusal comes at once. */
  void prepare(JobContext context, Input input, @Nullable String output, boolean overwrite)
      throws IOException {
    if (path == null) {
      return;
    }
    Path target = Output.folder("--bad-rows", path);
    for (Path source : InputFiles.realMatches(context.hadoop(), input.path())) {
      requireApart(context.hadoop(), target, "--input", source);
    }
    if (output != null) {
      requireApart(context.hadoop(), target, "--output", new Path(output));
    }
    staged =
        StagedOutput.prepare(context, "--bad-rows", target, input, overwrite).keepingNewFolder();
  }

  /** The bad rows take their place last, so a failure in any part of the work leaves the old. */
  String run(JobContext context, Input input, Work work) throws IOException {
    Attempts.prepare(context.spark(), RowFaults.JUDGE);
    Dataset<Row> marked = input.read(context, true);
    StringBuilder summary = new StringBuilder();
    Objects.requireNonNull(staged)
        .write(
            folder -> {
              try {
                BadRowSplitter splitter = new BadRowSplitter(marked, folder);
                summary.append(work.run(splitter));
                splitter.finish();
                summary.append("; %s (set aside in %s)".formatted(splitter.summary(), path));
              } catch (IOException failure) {
                throw new UncheckedIOException(failure);
              }
            });
    return summary.toString();
  }

  private static void requireApart(Configuration hadoop, Path target, String option, Path other)
      throws IOException {
    Path ours = RealPaths.of(hadoop, target);
    Path theirs = RealPaths.of(hadoop, other);
    if (RealPaths.isWithin(ours, theirs) || RealPaths.isWithin(theirs, ours)) {
      throw new WrongCallException(
          "--bad-rows %s is, holds or lies in %s %s; give it a folder of its own"
              .formatted(target, option, other));
    }
  }
}
