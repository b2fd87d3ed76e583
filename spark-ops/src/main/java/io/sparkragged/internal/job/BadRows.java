package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.badrows.Attempts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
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

  /** What a job has written, and how many of the rows that it read were bad. */
  record Account(String written, String read) {}

  boolean isGiven() {
    return path != null;
  }

  /** Call this before reading, so that a refusal comes at once. */
  void prepare(JobContext context, List<Input> inputs, Optional<Path> output, boolean overwrite)
      throws IOException {
    if (path == null) {
      return;
    }
    Attempts.prepare(context.spark(), RowFaults.JUDGE);
    Path target = Output.folder("--bad-rows", path);
    for (Input input : inputs) {
      for (Path source : input.places(context)) {
        requireApart(context.hadoop(), target, input.option, source);
      }
    }
    if (output.isPresent()) {
      requireApart(context.hadoop(), target, "--output", output.get());
    }
    staged =
        StagedOutput.prepare(context, "--bad-rows", target, inputs, overwrite).keepingNewFolder();
  }

  String run(JobContext context, Input input, Work work) throws IOException {
    Dataset<Row> marked = input.read(context, true);
    return run(
        folder -> {
          BadRowSplitter splitter = new BadRowSplitter(marked, folder);
          String written = work.run(splitter);
          splitter.finish();
          return new Account(written, splitter.summary());
        });
  }

  /**
   * Runs a job that fills the folder itself. The bad rows take their place last, so a failure in
   * any part of the work leaves the old.
   */
  String run(IOFunction<Path, Account> work) throws IOException {
    List<Account> accounts = new ArrayList<>();
    Objects.requireNonNull(staged).write(folder -> accounts.add(Uncheck.apply(work, folder)));
    return "%s; %s (set aside in %s)"
        .formatted(accounts.get(0).written(), accounts.get(0).read(), path);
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
