package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import io.sparkragged.internal.text.TextSource;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The files that Spark will read for an input path. */
final class InputFiles {
  private static final int START_BYTES = 64;

  private final FileSystem fileSystem;
  private final Path input;
  private final boolean literal;
  private final boolean recursive;
  private final List<Path> files = new ArrayList<>();
  private final List<Path> skippedFolders = new ArrayList<>();

  private InputFiles(FileSystem fileSystem, Path input, boolean recursive) throws IOException {
    this.fileSystem = fileSystem;
    this.input = input;
    this.literal = fileSystem.exists(input);
    this.recursive = recursive;
  }

  static InputFiles find(JobContext context, Path input, boolean recursive) throws IOException {
    InputFiles found = new InputFiles(input.getFileSystem(context.hadoop()), input, recursive);
    found.list();
    if (!found.skippedFolders.isEmpty()) {
      context.err().println(found.skippedFoldersRemark() + ".");
    }
    return found;
  }

  /** Whether Spark passes over a file or folder of this name. */
  static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !isPartition(name));
  }

  static boolean isPartition(String folderName) {
    return folderName.contains("=");
  }

  /** The path to give Spark, which would take a real name such as {@code a[1].json} for a glob. */
  String pattern() {
    return literal ? TextSource.escapeGlob(input.toString()) : input.toString();
  }

  Optional<URI> onlyFile() {
    return files.size() == 1 ? Optional.of(files.get(0).toUri()) : Optional.empty();
  }

  Optional<String> folder() throws IOException {
    return literal && fileSystem.getFileStatus(input).isDirectory()
        ? Optional.of(input.toString())
        : Optional.empty();
  }

  Format format() throws IOException {
    List<Format> formats =
        files.stream()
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
    try (InputStream stream = fileSystem.open(files.get(0))) {
      return Format.ofFileStart(
              files.get(0).getName(), new String(stream.readNBytes(START_BYTES), ISO_8859_1))
          .orElseThrow(
              () ->
                  new WrongCallException(
                      "Cannot tell the format of %s; give --input-format (%s)"
                          .formatted(input, Format.names())));
    }
  }

  private void list() throws IOException {
    FileStatus[] matches =
        literal ? new FileStatus[] {fileSystem.getFileStatus(input)} : fileSystem.globStatus(input);
    if (matches == null || matches.length == 0) {
      throw new WrongCallException("The input " + input + " does not exist");
    }
    for (FileStatus match : matches) {
      if (match.isDirectory()) {
        listFolder(match.getPath());
      } else if (!isHidden(match.getPath().getName())) {
        files.add(match.getPath());
      }
    }
    if (files.isEmpty()) {
      throw new WrongCallException(
          skippedFolders.isEmpty()
              ? input + " gives no file to read; names that start with '.' or '_' do not count"
              : skippedFoldersRemark());
    }
  }

  private void listFolder(Path folder) throws IOException {
    for (FileStatus entry : fileSystem.listStatus(folder, path -> !isHidden(path.getName()))) {
      if (!entry.isDirectory()) {
        files.add(entry.getPath());
      } else if (recursive || isPartition(entry.getPath().getName())) {
        listFolder(entry.getPath());
      } else {
        skippedFolders.add(entry.getPath());
      }
    }
  }

  private String skippedFoldersRemark() {
    return "Subfolders of %s, such as '%s', are read only with --read-option recursiveFileLookup=true"
        .formatted(input, skippedFolders.get(0).getName());
  }
}
