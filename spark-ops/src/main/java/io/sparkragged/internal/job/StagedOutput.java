package io.sparkragged.internal.job;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Replaces an output only when its successor is complete. Spark's own overwrite deletes first.
 *
 * <pre>
 * 1. write    .out.ragged-new-ID
 * 2. rename   out                 to  .out.ragged-old
 * 3. rename   .out.ragged-new-ID  to  out
 * 4. delete   .out.ragged-old
 * </pre>
 *
 * A run that dies between 2 and 4 is put right by the next one's {@link #recover}.
 */
final class StagedOutput {
  private final FileSystem fileSystem;
  private final PrintStream err;
  private final Path given;
  private final Path target;
  private final Path backup;
  private final String stagingPrefix;
  private final boolean overwrite;

  private StagedOutput(JobContext context, Path given, Path target, boolean overwrite)
      throws IOException {
    this.fileSystem = target.getFileSystem(context.hadoop());
    this.err = context.err();
    this.given = given;
    this.target = target;
    this.backup = sibling("." + target.getName() + ".ragged-old");
    this.stagingPrefix = "." + target.getName() + ".ragged-new-";
    this.overwrite = overwrite;
  }

  static StagedOutput at(JobContext context, Path given, boolean overwrite) throws IOException {
    Path target = RealPaths.of(context.hadoop(), given);
    if (target.isRoot()) {
      throw new WrongCallException("--output " + given + " is a root; name a folder inside it");
    }
    return new StagedOutput(context, given, target, overwrite);
  }

  boolean exists() throws IOException {
    return fileSystem.exists(target);
  }

  void requirePermission() {
    if (!overwrite) {
      throw new WrongCallException(
          "The output " + given + " already exists; give --overwrite to replace it");
    }
  }

  /** Undoes or finishes the swap of a run that died. */
  void recover() throws IOException {
    List<Path> unfinished = stagingFolders();
    if (fileSystem.exists(backup)) {
      if (!exists()) {
        rename(backup, target);
        err.println("Restored " + given + ", which an earlier run was replacing when it died.");
      } else if (unfinished.isEmpty()) {
        discardBackup();
        err.println("Removed the old copy of " + given + " that an earlier run left behind.");
      } else {
        // An object store renames file by file, so any of the three may be partial.
        throw new JobFailedException(
            "An earlier run died while replacing %s; sort out its files, the old ones in %s and the new ones in %s"
                .formatted(given, backup, unfinished.get(0)));
      }
    }
    // Deleting the folder of a run that is still writing would make it commit partial output.
    for (Path folder : unfinished) {
      err.println("Another run left " + folder + "; delete it unless that run is still going.");
    }
  }

  /** Has {@code writer} fill a new folder, then puts that in the output's place. */
  void write(Consumer<Path> writer) throws IOException {
    Path staging = newStagingFolder();
    try {
      writer.accept(staging);
      swapIn(staging);
    } finally {
      discard(staging);
    }
  }

  private void swapIn(Path staging) throws IOException {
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
      rename(backup, target);
      throw failure;
    }
    discardBackup();
  }

  /** Renames first, so that a half-deleted backup can never be restored. */
  private void discardBackup() throws IOException {
    Path doomed = sibling(backup.getName() + "-" + UUID.randomUUID());
    rename(backup, doomed);
    discard(doomed);
  }

  /** A folder that stays behind is a nuisance, and must not hide how the run itself ended. */
  private void discard(Path folder) {
    try {
      if (!fileSystem.delete(folder, true) && fileSystem.exists(folder)) {
        err.println("Could not delete " + folder + ".");
      }
    } catch (IOException failure) {
      err.println("Could not delete " + folder + ": " + Failures.explain(failure));
    }
  }

  private Path newStagingFolder() throws IOException {
    Path staging = sibling(stagingPrefix + UUID.randomUUID());
    // Covers Ctrl-C, and tasks that write on after their job has failed. Hadoop only remembers a
    // path that exists, and Spark only writes to one that does not.
    fileSystem.mkdirs(staging);
    fileSystem.deleteOnExit(staging);
    fileSystem.delete(staging, true);
    return staging;
  }

  private List<Path> stagingFolders() throws IOException {
    if (!fileSystem.exists(target.getParent())) {
      return List.of();
    }
    return Arrays.stream(
            fileSystem.listStatus(
                target.getParent(), path -> path.getName().startsWith(stagingPrefix)))
        .map(FileStatus::getPath)
        .toList();
  }

  private void rename(Path from, Path to) throws IOException {
    // Hadoop would move the source into an existing folder instead of failing.
    if (fileSystem.exists(to) || !fileSystem.rename(from, to)) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }

  /** The leading "./" keeps a colon in the name from being read as a scheme. */
  private Path sibling(String name) {
    return new Path(target.getParent(), "./" + name);
  }
}
