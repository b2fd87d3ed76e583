package io.sparkragged.internal.job;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Replaces an output only when its successor is complete. Spark's own overwrite deletes first.
 *
 * <pre>
 * 1. write    .out.ragged-new-ID
 * 2. rename   out                 to  .out.ragged-old-ID
 * 3. rename   .out.ragged-new-ID  to  out
 * 4. rename   .out.ragged-old-ID  to  .out.ragged-trash-ID
 * 5. delete   .out.ragged-trash-ID
 * </pre>
 *
 * A run that dies after 2 is put right by the next one's {@link #recover}. The ID tells the folders
 * of one run from those that others left.
 */
final class StagedOutput {
  private static final String NEW = "new";
  private static final String OLD = "old";
  private static final String TRASH = "trash";

  private final FileSystem fileSystem;
  private final PrintStream err;
  private final Path given;
  private final Path target;
  private final boolean overwrite;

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
      JobContext context, String option, Path given, Path input, boolean overwrite)
      throws IOException {
    if (RealPaths.of(context.hadoop(), given).isRoot()) {
      throw new WrongCallException(option + " " + given + " is a root; name a folder inside it");
    }
    StagedOutput staged = new StagedOutput(context, given, overwrite);
    staged.recover();
    if (staged.exists()) {
      OverwriteGuard.check(context.hadoop(), option, given, input);
      staged.requirePermission();
    }
    return staged;
  }

  private boolean exists() throws IOException {
    return fileSystem.exists(target);
  }

  private void requirePermission() {
    if (!overwrite) {
      throw new WrongCallException(
          "The output " + given + " already exists; give --overwrite to replace it");
    }
  }

  /** Undoes or finishes the swap of a run that died. */
  void recover() throws IOException {
    for (String run : runsThatLeft(OLD)) {
      if (!exists()) {
        rename(folder(OLD, run), target);
        err.println("Restored " + given + ", which an earlier run was replacing when it died.");
      } else if (fileSystem.exists(folder(NEW, run))) {
        // An object store renames file by file, so any of the three may be partial.
        throw new JobFailedException("An earlier run died while " + halfDone(run));
      } else {
        // A run that died within this rename has begun the folder.
        discard(folder(TRASH, run));
        rename(folder(OLD, run), folder(TRASH, run));
      }
    }
    for (String run : runsThatLeft(TRASH)) {
      if (discard(folder(TRASH, run))) {
        err.println("Removed the old copy of " + given + " that an earlier run left behind.");
      }
    }
    // Deleting the folder of a run that is still writing would make it commit partial output.
    for (String run : runsThatLeft(NEW)) {
      err.println(
          "Another run left " + folder(NEW, run) + "; delete it unless that run is still going.");
    }
  }

  /** Has {@code writer} fill a new folder, then puts that in the output's place. */
  void write(Consumer<Path> writer) throws IOException {
    String run = UUID.randomUUID().toString();
    Path staging = folder(NEW, run);
    boolean deletedOnExit = deleteOnExit(staging);
    try {
      writer.accept(staging);
      // This thread runs on during a shutdown, which may have deleted any of the files by now.
      if (deletedOnExit && !fileSystem.cancelDeleteOnExit(staging)) {
        throw new JobFailedException("The run was stopped, so " + given + " is unchanged");
      }
      swapIn(run);
    } catch (IOException failure) {
      if (fileSystem.exists(folder(OLD, run)) && fileSystem.exists(staging)) {
        throw new JobFailedException("The run failed while " + halfDone(run), failure);
      }
      throw failure;
    } finally {
      // Without the new folder, the next run would take the swap for done and delete the old one.
      if (!fileSystem.exists(folder(OLD, run))) {
        discard(staging);
      }
    }
  }

  private void swapIn(String run) throws IOException {
    Path staging = folder(NEW, run);
    Path backup = folder(OLD, run);
    if (!fileSystem.exists(staging)) {
      throw new JobFailedException(
          "The output format wrote no files, so " + given + " is unchanged");
    }
    if (!exists()) {
      rename(staging, target);
      return;
    }
    requirePermission();
    rename(target, backup);
    try {
      rename(staging, target);
    } catch (IOException failure) {
      if (!exists()) {
        rename(backup, target);
      }
      throw failure;
    }
    // Renamed first, so that a half-deleted backup can never be restored.
    rename(backup, folder(TRASH, run));
    discard(folder(TRASH, run));
  }

  private String halfDone(String run) {
    return "replacing %s; sort out its files, the old ones in %s and the new ones in %s"
        .formatted(given, folder(OLD, run), folder(NEW, run));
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

  private List<String> runsThatLeft(String kind) throws IOException {
    if (!fileSystem.exists(target.getParent())) {
      return List.of();
    }
    String prefix = folder(kind, "").getName();
    return Arrays.stream(
            fileSystem.listStatus(target.getParent(), path -> path.getName().startsWith(prefix)))
        .map(entry -> entry.getPath().getName().substring(prefix.length()))
        .toList();
  }

  private void rename(Path from, Path to) throws IOException {
    // Hadoop would move the source into an existing folder instead of failing.
    if (fileSystem.exists(to) || !fileSystem.rename(from, to)) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }

  /** The leading "./" keeps a colon in the name from being read as a scheme. */
  private Path folder(String kind, String run) {
    return new Path(target.getParent(), "./." + target.getName() + ".ragged-" + kind + "-" + run);
  }
}
