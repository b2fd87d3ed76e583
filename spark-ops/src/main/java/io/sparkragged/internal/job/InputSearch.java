package io.sparkragged.internal.job;

import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.DatasetFiles;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.PartitionValues;
import io.sparkragged.formats.internal.text.TextSource;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * Finds the {@link InputFiles}, and refuses an input of which Spark would read too much or little.
 */
final class InputSearch {
  static final String RECURSIVE = "recursiveFileLookup";

  private final JobContext context;
  private final Path input;
  private final FileSystem fileSystem;
  private final Map<String, String> options;
  private final Optional<Path> output;
  private final boolean readsAnyFile;
  private final DatasetFiles dataset;
  private final List<Path> filesWithBytes = new ArrayList<>();

  /** Spark lists none of these, but their names tell the format of an input without rows. */
  private final List<Path> emptyFiles = new ArrayList<>();

  /**
   * Prepares a search.
   *
   * @param options those for Spark's reader, in any letter case
   * @param output the job's output, which may lie in the input without being part of it
   * @param readsAnyFile whether the source could take a README for data, as Spark's text does
   */
  InputSearch(
      JobContext context,
      Path input,
      Map<String, String> options,
      Optional<Path> output,
      boolean readsAnyFile)
      throws IOException {
    this.context = context;
    this.input = input;
    this.fileSystem = input.getFileSystem(context.hadoop());
    this.options = options;
    this.output = output;
    Map<String, String> withPath = new HashMap<>(options);
    withPath.put("path", input.toString());
    dataset = new DatasetFiles(context.hadoop(), Scala.map(withPath));
    this.readsAnyFile = readsAnyFile;
  }

  InputFiles find() throws IOException {
    Optional<Path> below = onlySubfolder();
    return below.isPresent()
        ? new InputSearch(context, below.get(), options, output, false).find(true)
        : find(false);
  }

  /** Where the data is, if a folder has only a description and one subfolder, such as a split. */
  private Optional<Path> onlySubfolder() throws IOException {
    if (options.containsKey(RECURSIVE) || readsAnyFile || !fileSystem.exists(input)) {
      return Optional.empty();
    }
    List<FileStatus> entries = new ArrayList<>();
    for (FileStatus entry : fileSystem.listStatus(input)) {
      if (!InputFiles.isHidden(entry.getPath().getName())) {
        entries.add(entry);
      }
    }
    boolean isDescribed =
        entries.removeIf(
            entry -> entry.isFile() && DatasetFiles.describesData(entry.getPath().getName()));
    return entries.stream()
        .filter(entry -> isDescribed && entries.size() == 1 && entry.isDirectory())
        .map(entry -> new Path(input, new Path(null, null, "./" + entry.getPath().getName())))
        .filter(folder -> !InputFiles.isPartition(folder.getName()))
        .findFirst();
  }

  private InputFiles find(boolean isDescribed) throws IOException {
    boolean literal = fileSystem.exists(input);
    List<FileStatus> matches = InputFiles.matches(fileSystem, input);
    if (matches.isEmpty()) {
      throw new WrongCallException("The input " + input + " does not exist");
    }
    Path glob = fileSystem.makeQualified(input);
    List<FileStatus> roots =
        matches.stream().filter(match -> literal || !Globs.hides(glob, match.getPath())).toList();
    checkSurroundings(roots);
    for (FileStatus root : roots) {
      if (root.isDirectory() || !InputFiles.isHidden(root.getPath().getName())) {
        list(root, false);
      }
    }
    String pattern = literal ? TextSource.escapeGlob(input.toString()) : pattern(matches, roots);
    List<Path> files = new ArrayList<>(emptyFiles);
    Set<Path> scanned = filesWithBytes.isEmpty() ? Set.of() : scanned(pattern, Map.of());
    files.addAll(scanned);
    Map<Boolean, List<Path>> byUse =
        files.stream()
            .distinct()
            .sorted(Comparator.comparing(Path::toString))
            .collect(partitioningBy(this::holdsRows));
    List<Path> data = byUse.getOrDefault(true, List.of());
    List<Path> others = byUse.getOrDefault(false, List.of());
    checkSkipped(pattern, scanned, data);
    if (data.isEmpty()) {
      throw new WrongCallException(
          input
              + " gives no file to read; "
              + (!others.isEmpty()
                  ? "files such as " + others.get(0).getName() + " do not count"
                  : filesWithBytes.isEmpty()
                      ? "names that start with '.' or '_' do not count"
                      : "see whether a --read-option leaves all out"));
    }
    Optional<String> mix = dataset.mixedSplits(data);
    if (mix.isPresent() && (isDescribed || !others.isEmpty())) {
      throw new WrongCallException(mix.get());
    }
    mix.ifPresent(remark -> context.err().println("Reading all files, though " + remark + "."));
    return new InputFiles(input, pattern, data, nameFilter(data));
  }

  /** Spark takes the columns even from files that it does not scan, such as beside partitions. */
  private Optional<String> nameFilter(List<Path> data) {
    List<Path> unread = new ArrayList<>(filesWithBytes);
    unread.removeAll(new HashSet<>(data));
    return unread.stream().allMatch(this::holdsRows)
        ? Optional.empty()
        : Optional.of(Globs.ofNames(data, unread));
  }

  private boolean holdsRows(Path file) {
    try {
      return readsAnyFile || dataset.isData(file);
    } catch (FileException refusal) {
      throw new WrongCallException("--input", refusal);
    }
  }

  /** Spark passes over the hidden files that a glob matches, but not over hidden folders. */
  private String pattern(List<FileStatus> matches, List<FileStatus> roots) {
    Set<FileStatus> kept = new HashSet<>(roots);
    boolean isExact =
        matches.stream()
            .filter(match -> !kept.contains(match))
            .allMatch(match -> match.isFile() && InputFiles.isHidden(match.getPath().getName()));
    return isExact || roots.isEmpty()
        ? input.toString()
        : Globs.of(roots.stream().map(FileStatus::getPath).toList());
  }

  private void checkSurroundings(List<FileStatus> roots) throws IOException {
    Set<Path> folders = new HashSet<>();
    for (FileStatus root : roots) {
      Path real = RealPaths.of(context.hadoop(), root.getPath());
      folders.add(root.isDirectory() ? real : real.getParent());
    }
    refuse(Table.around(context.hadoop(), List.copyOf(folders)));
    try {
      Optional<Path> unfinished = Swap.unfinished(fileSystem, folders);
      if (unfinished.isPresent()) {
        throw new JobFailedException(
            "%s may lack files, since a run is replacing it or died doing so; the next run with that --output repairs it"
                .formatted(RealPaths.display(unfinished.get())));
      }
    } catch (AccessControlException | AccessDeniedException closed) {
      // Users often may not look at the folders above their own.
    }
  }

  private void list(FileStatus entry, boolean inSubfolder) throws IOException {
    if (!entry.isDirectory()) {
      if (entry.getLen() > 0) {
        filesWithBytes.add(entry.getPath());
      } else if (!inSubfolder || Boolean.parseBoolean(options.get(RECURSIVE))) {
        emptyFiles.add(entry.getPath());
      }
      return;
    }
    for (FileStatus child : fileSystem.listStatus(entry.getPath())) {
      if (!inSubfolder || !keepsOutOfSubfolders()) {
        refuse(Table.ofLog(fileSystem, child));
      }
      String name = child.getPath().getName();
      if (!InputFiles.isHidden(name)) {
        list(child, inSubfolder || (child.isDirectory() && !InputFiles.isPartition(name)));
      }
    }
  }

  private void refuse(Optional<Table> table) {
    if (table.isPresent() && table.get().kind() != Table.Kind.STREAM) {
      throw new WrongCallException(
          "Will not read %s as plain files, which include old and deleted rows of %s; give that folder with --input-format %s, and add that source's jar"
              .formatted(input, table.get(), table.get().kind().source));
    }
  }

  /** Asks Spark, whose choice depends on partitions, on filters and on the log of a stream. */
  private Set<Path> scanned(String pattern, Map<String, String> moreOptions) {
    try {
      return PartitionValues.of(
              context
                  .spark()
                  .read()
                  .format("binaryFile")
                  .options(options)
                  .options(moreOptions)
                  .load(pattern))
          .keySet();
    } catch (Exception | AssertionError failure) {
      // Spark 3.5 asserts that the partitions agree.
      throw new JobFailedException("Cannot read " + input, failure);
    }
  }

  private void checkSkipped(String pattern, Set<Path> scanned, List<Path> data) throws IOException {
    if (scanned.containsAll(filesWithBytes) || keepsOutOfSubfolders()) {
      return;
    }
    Set<String> extensions =
        data.stream().filter(scanned::contains).map(InputSearch::extension).collect(toSet());
    Optional<Path> earlierOutput = earlierOutput();
    // What the user's filters leave out is missing from this listing too.
    for (Path file : scanned(pattern, Map.of(RECURSIVE, "true")).stream().sorted().toList()) {
      if (!scanned.contains(file)
          && isData(file, extensions)
          && holdsRows(file)
          && !(earlierOutput.isPresent()
              && RealPaths.isWithin(RealPaths.of(context.hadoop(), file), earlierOutput.get()))) {
        throw new WrongCallException(
            ("%s would be skipped, since it lies in a subfolder or beside key=value folders; read"
                    + " all files with --read-option %s=true, which gives no columns for such"
                    + " folders, or pick files with a glob")
                .formatted(RealPaths.display(file), RECURSIVE));
      }
    }
  }

  private boolean keepsOutOfSubfolders() {
    return "false".equalsIgnoreCase(options.get(RECURSIVE));
  }

  private Optional<Path> earlierOutput() throws IOException {
    if (output.isEmpty()) {
      return output;
    }
    Path real = RealPaths.of(context.hadoop(), output.get());
    boolean isInput = InputFiles.realMatches(context.hadoop(), input).contains(real);
    return !isInput && real.getFileSystem(context.hadoop()).exists(new Path(real, Swap.SUCCESS))
        ? Optional.of(real)
        : Optional.empty();
  }

  private static boolean isData(Path file, Set<String> extensionsRead) {
    return extensionsRead.isEmpty()
        || extensionsRead.contains(extension(file))
        || extension(file).isEmpty()
        || file.getName().startsWith("part-")
        || Format.ofInputName(file.getName()).isPresent();
  }

  private static String extension(Path file) {
    return StringUtils.substringAfterLast(file.getName(), ".");
  }
}
