package io.sparkragged.internal.job;

import io.sparkragged.internal.job.Swap.Part;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Replaces an output only when its successor is complete. Spark's own overwrite deletes first. The
 * rows are written beside the output, and a {@link Swap} puts them in its place.
 */
final class StagedOutput {
  private final FileSystem fileSystem;
  private final PrintStream err;
  private final Path given;
  private final Path target;
  private final boolean overwrite;
  private Guard guard = () -> {};
  private boolean keepsNewFolder;

  /** Refuses an existing output that must not be deleted. */
  private interface Guard {
    void check() throws IOException;
  }

  StagedOutput(JobContext context, Path given, boolean overwrite) throws IOException {
    this.target = RealPaths.of(context.hadoop(), given);
    this.fileSystem = target.getFileSystem(context.hadoop());
    this.err = context.err();
    this.given = given;
    this.overwrite = overwrite;
  }

  /**
   * Repairs what an earlier run left, and refuses a place that must not be written.
   *
   * @param option the option that names the place
   */
  static StagedOutput prepare(
      JobContext context, String option, Path given, List<Input> inputs, boolean overwrite)
      throws IOException {
    OverwriteGuard guard = new OverwriteGuard(context, option, given, inputs);
    guard.checkPlace();
    StagedOutput staged = new StagedOutput(context, given, overwrite);
    staged.guard = guard::checkContent;
    staged.recover();
    staged.requireReplaceable();
    return staged;
  }

  /**
   * Keeps the new folder if it cannot be swapped in, since its rows may be nowhere else by then.
   */
  StagedOutput keepingNewFolder() {
    keepsNewFolder = true;
    return this;
  }

  static void requirePermission(Path output, boolean overwrite) {
    if (!overwrite) {
      throw new WrongCallException(
          "The output " + output + " already exists; give --overwrite to replace it");
    }
  }

  private boolean exists() throws IOException {
    return fileSystem.exists(target);
  }

  private void requireReplaceable() throws IOException {
    if (exists()) {
      guard.check();
      requirePermission(given, overwrite);
    }
  }

  /** Undoes or finishes the swap of a run that died. */
  void recover() throws IOException {
    for (Swap swap : swapsThatLeft(Part.SWAP)) {
      if (!swap.settle() && exists()) {
        remarkOnRestoring();
      }
    }
    for (Swap swap : swapsThatLeft(Part.ARRIVING)) {
      swap.finish();
    }
    for (Swap swap : swapsThatLeft(Part.OLD)) {
      if (!exists() && !swap.has(Part.TRASH)) {
        swap.restore();
        remarkOnRestoring();
      } else if (swap.has(Part.NEW)) {
        // The output may hold old or new files, and it and both hidden folders may be incomplete.
        throw new JobFailedException(
            "An earlier run died while replacing %s; sort out its files, the old ones in %s and the new ones in %s"
                .formatted(given, swap.path(Part.OLD), swap.path(Part.NEW)));
      } else {
        swap.condemn();
      }
    }
    for (Swap swap : swapsThatLeft(Part.TRASH)) {
      if (discard(swap.path(Part.TRASH))) {
        err.println("Removed the old copy of " + given + " that an earlier run left behind.");
      }
    }
    // Deleting the folder of a run that is still writing would make it commit partial output.
    for (Swap swap : swapsThatLeft(Part.NEW)) {
      err.println(
          "Another run left "
              + swap.path(Part.NEW)
              + "; delete it unless that run is still going.");
    }
  }

  private void remarkOnRestoring() {
    err.println("Restored " + given + ", which an earlier run was replacing when it died.");
  }

  /** Has {@code writer} fill a new folder, then puts that in the output's place. */
  void write(Consumer<Path> writer) throws IOException {
    Swap swap = new Swap(fileSystem, target, UUID.randomUUID().toString());
    fill(swap.path(Part.NEW), writer);
    try {
      // Files may have come into the output while the job ran.
      requireReplaceable();
      swap.exchange();
    } catch (IOException | RuntimeException failure) {
      if (!settle(swap, failure)) {
        if (keepsNewFolder || !exists()) {
          err.println("The new files for " + given + " stay in " + swap.path(Part.NEW) + ".");
        } else {
          discard(swap.path(Part.NEW));
        }
        throw failure;
      }
    }
    try {
      swap.finish();
      swap.condemn();
      discard(swap.path(Part.TRASH));
    } catch (IOException failure) {
      err.println("Could not clean up beside " + given + ": " + Failures.explain(failure));
    }
  }

  private void fill(Path staging, Consumer<Path> writer) throws IOException {
    boolean filled = false;
    try {
      boolean deletedOnExit = deleteOnExit(staging);
      writer.accept(staging);
      // This thread runs on during a shutdown, which may have deleted any of the files by now.
      if (deletedOnExit && !fileSystem.cancelDeleteOnExit(staging)) {
        throw new JobFailedException("The run was stopped, so " + given + " is unchanged");
      }
      if (!fileSystem.exists(staging)) {
        throw new JobFailedException(
            "The output format wrote no files, so " + given + " is unchanged");
      }
      filled = true;
    } finally {
      if (!filled) {
        discard(staging);
      }
    }
  }

  private boolean settle(Swap swap, Exception cause) {
    try {
      return swap.settle();
    } catch (IOException failure) {
      cause.addSuppressed(failure);
      throw new JobFailedException(
          "The run failed while replacing %s, which the next run that writes it will repair"
              .formatted(given),
          cause);
    }
  }

  /** A folder that stays behind is a nuisance, and must not hide how the run itself ended. */
  private boolean discard(Path folder) {
    try {
      if (fileSystem.delete(folder, true) || !fileSystem.exists(folder)) {
        return true;
      }
      err.println("Could not delete " + folder + ".");
    } catch (IOException failure) {
      err.println("Could not delete " + folder + ": " + Failures.explain(failure));
    }
    return false;
  }

  /** Covers Ctrl-C, and tasks that write on after their job has failed. */
  private boolean deleteOnExit(Path staging) throws IOException {
    // Hadoop only remembers a path that exists, and Spark only writes to one that does not.
    fileSystem.mkdirs(staging);
    boolean remembered = fileSystem.deleteOnExit(staging);
    fileSystem.delete(staging, true);
    return remembered;
  }

  private List<Swap> swapsThatLeft(Part part) throws IOException {
    return Swap.thatLeft(fileSystem, target, part);
  }
}
