package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Keeps a slip in {@code --output} from deleting what no job has written. */
final class OverwriteGuard {
  private OverwriteGuard() {}

  /** Refuses an existing output that plainly is something else. */
  static void check(Configuration hadoop, String option, Path output, Path input)
      throws IOException {
    Optional<String> objection = objection(hadoop, RealPaths.of(hadoop, output), input);
    if (objection.isPresent()) {
      throw new WrongCallException(
          "Will not replace %s, which holds %s; give %s a folder of its own"
              .formatted(output, objection.get(), option));
    }
  }

  private static Optional<String> objection(Configuration hadoop, Path output, Path input)
      throws IOException {
    if (RealPaths.isWithin(RealPaths.ofLocal("."), output)) {
      return Optional.of("the working directory");
    }
    if (RealPaths.isWithin(RealPaths.ofLocal(System.getProperty("user.home")), output)) {
      return Optional.of("the home directory");
    }
    for (Path source : sources(hadoop, input)) {
      Path real = RealPaths.of(hadoop, source);
      if (!real.equals(output) && RealPaths.isWithin(real, output)) {
        return Optional.of("the input");
      }
    }
    FileSystem fileSystem = output.getFileSystem(hadoop);
    if (fileSystem.getFileStatus(output).isFile()
        || fileSystem.exists(new Path(output, "_SUCCESS"))) {
      return Optional.empty();
    }
    return Arrays.stream(fileSystem.listStatus(output))
        .filter(entry -> !couldBeOutput(entry))
        .findFirst()
        .map(entry -> "'" + entry.getPath().getName() + "' and so is not a job's output");
  }

  /** A glob can reach into the output from above it. */
  static List<Path> sources(Configuration hadoop, Path input) throws IOException {
    FileSystem fileSystem = input.getFileSystem(hadoop);
    FileStatus[] matches = fileSystem.exists(input) ? null : fileSystem.globStatus(input);
    return matches == null
        ? List.of(input)
        : Arrays.stream(matches).map(FileStatus::getPath).toList();
  }

  private static boolean couldBeOutput(FileStatus entry) {
    String name = entry.getPath().getName();
    if (entry.isDirectory()) {
      return name.startsWith("_") || InputFiles.isPartition(name);
    }
    return InputFiles.isHidden(name)
        || name.startsWith("part-")
        || Format.ofFileName(name).isPresent();
  }
}
