package io.sparkragged.internal.job;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The files that Spark will read for an input path.
 *
 * @param pattern the path to give Spark
 * @param paths qualified and sorted
 * @param nameFilter the {@code pathGlobFilter} to give Spark, if other files lie among these
 */
record InputFiles(Path input, String pattern, List<Path> paths, Optional<String> nameFilter) {
  /** Whether Spark passes over a file or folder of this name. */
  static boolean isHidden(String name) {
    return name.startsWith(".")
        || (name.startsWith("_") && !isPartition(name))
        || name.endsWith("._COPYING_");
  }

  static boolean isPartition(String folderName) {
    return folderName.contains("=");
  }

  /** What the input names, or else what it matches as a glob, hidden names included. */
  static List<FileStatus> matches(FileSystem fileSystem, Path input) throws IOException {
    if (fileSystem.exists(input)) {
      return List.of(fileSystem.getFileStatus(input));
    }
    FileStatus[] matches = fileSystem.globStatus(fileSystem.makeQualified(input));
    return matches == null ? List.of() : List.of(matches);
  }

  /** The real paths of the files and folders that the input stands for. */
  static List<Path> realMatches(Configuration hadoop, Path input) throws IOException {
    FileSystem fileSystem = input.getFileSystem(hadoop);
    boolean literal = fileSystem.exists(input);
    List<Path> paths = new ArrayList<>();
    for (FileStatus match : matches(fileSystem, input)) {
      if (literal || !Globs.hides(fileSystem.makeQualified(input), match.getPath())) {
        paths.add(RealPaths.of(hadoop, match.getPath()));
      }
    }
    return paths;
  }

  Optional<URI> onlyFile() {
    return paths.size() == 1 ? Optional.of(paths.get(0).toUri()) : Optional.empty();
  }

  Format format(Configuration hadoop) throws IOException {
    List<Format> formats =
        paths.stream()
            .flatMap(file -> Format.ofInputName(file.getName()).stream())
            .distinct()
            .toList();
    requireOneKind(formats.stream().map(Format::name));
    if (formats.size() == 1) {
      return formats.get(0);
    }
    Path first = paths.get(0);
    FileStart start = FileStart.of(first, hadoop);
    for (int i = 1; i < paths.size() && start.bytes().isEmpty(); i++) {
      first = paths.get(i);
      start = FileStart.of(first, hadoop);
    }
    Format format =
        Format.ofFileStart(first.getName(), start)
            .orElseThrow(
                () ->
                    new WrongCallException(
                        "Cannot tell the format of %s; give --input-format (%s)"
                            .formatted(input, Format.names())));
    if (start.isHiddenGzip() && !format.equals(Format.TFRECORD)) {
      throw new WrongCallException(
          "%s is %s compressed with gzip; decompress it or, if it is text, end its name in .gz"
              .formatted(RealPaths.display(first), format.name()));
    }
    if (format.equals(Format.CSV)) {
      // RecBole and MovieLens keep different tables in one folder, told apart by their extensions.
      requireOneKind(paths.stream().map(file -> "." + Format.kindOfText(file.getName())));
    }
    return format;
  }

  private void requireOneKind(Stream<String> ofFiles) {
    List<String> kinds = ofFiles.distinct().sorted().toList();
    if (kinds.size() > 1) {
      throw new WrongCallException(
          "%s mixes %s files; pick one kind with a glob"
              .formatted(input, String.join(" and ", kinds)));
    }
  }
}
