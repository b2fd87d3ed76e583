package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The files that Spark will read for an input path.
 *
 * @param pattern the path to give Spark
 * @param paths qualified and sorted
 */
record InputFiles(Path input, String pattern, List<Path> paths) {
  private static final int START_BYTES = 64;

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
            .flatMap(file -> Format.ofFileName(file.getName()).stream())
            .distinct()
            .toList();
    if (formats.size() > 1) {
      throw new WrongCallException(
          "%s mixes %s files; pick one kind with a glob"
              .formatted(
                  input, formats.stream().map(Format::name).sorted().collect(joining(" and "))));
    }
    if (formats.size() == 1) {
      return formats.get(0);
    }
    Path first = paths.get(0);
    try (InputStream stream = first.getFileSystem(hadoop).open(first)) {
      return Format.ofFileStart(
              first.getName(), new String(stream.readNBytes(START_BYTES), ISO_8859_1))
          .orElseThrow(
              () ->
                  new WrongCallException(
                      "Cannot tell the format of %s; give --input-format (%s)"
                          .formatted(input, Format.names())));
    }
  }
}
