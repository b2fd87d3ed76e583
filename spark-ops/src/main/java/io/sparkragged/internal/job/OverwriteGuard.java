package io.sparkragged.internal.job;

import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/** Lets {@code --overwrite} delete an earlier output, or input that the job reads, and no more. */
final class OverwriteGuard {
  private static final String FILTERED_INPUT = "is the input, of which --where leaves rows unread";

  /** The files that committers and file systems leave in an output. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "_SUCCESS|_(common_)?metadata|_(started|committed)_.*|\\..*\\.crc|\\.DS_Store");

  /** The folders in which committers keep unfinished files. */
  private static final Pattern STAGING = Pattern.compile("_temporary|\\.spark-staging-.*");

  /** An id, since months, days and hours have two digits. */
  private static final Pattern PADDED_NUMBER = Pattern.compile("(.*)=0\\d{2,}");

  private final JobContext context;
  private final Configuration hadoop;
  private final String option;
  private final Path given;
  private final Path output;
  private final FileSystem fileSystem;
  private final List<Input> inputs;

  OverwriteGuard(JobContext context, String option, Path given, List<Input> inputs)
      throws IOException {
    this.context = context;
    this.hadoop = context.hadoop();
    this.option = option;
    this.given = given;
    this.output = RealPaths.of(hadoop, given);
    this.fileSystem = output.getFileSystem(hadoop);
    this.inputs = inputs;
  }

  /** Refuses a place that must not be written, whether or not anything is there. */
  void checkPlace() throws IOException {
    if (output.isRoot()) {
      throw new WrongCallException(option + " " + given + " is a root; name a folder inside it");
    }
    Optional<Table> table = Table.around(hadoop, List.of(output.getParent()));
    if (table.isPresent()) {
      throw new WrongCallException(
          "Will not write %s, which lies in %s; give %s a folder of its own"
              .formatted(given, table.get(), option));
    }
  }

  /** Refuses an existing output that holds anything else than may be deleted. */
  void checkContent() throws IOException {
    if (RealPaths.isWithin(RealPaths.ofLocal("."), output)) {
      throw refusal("holds the working directory");
    }
    if (RealPaths.isWithin(RealPaths.ofLocal(System.getProperty("user.home")), output)) {
      throw refusal("holds the home directory");
    }
    List<Input> inPlace = new ArrayList<>();
    for (Input input : inputs) {
      List<Path> sources = input.places(context);
      // The output has the rows of the first input, so it may take the place of no other.
      if (sources.equals(List.of(output)) && (input.equals(inputs.get(0)) || !inPlace.isEmpty())) {
        inPlace.add(input);
      } else if (sources.stream().anyMatch(source -> RealPaths.isWithin(source, output))) {
        throw refusal("holds the input");
      }
    }
    if (inPlace.contains(inputs.get(0)) && inputs.get(0).where != null) {
      throw refusal(FILTERED_INPUT);
    }
    List<FileStatus> entries = new ArrayList<>();
    list(fileSystem.getFileStatus(output), entries);
    for (Input input : inputs) {
      Set<Path> read = new HashSet<>();
      for (Path file : input.files(context).map(InputFiles::paths).orElse(List.of())) {
        read.add(RealPaths.of(hadoop, file));
      }
      if (inPlace.contains(input)) {
        requireRead(input, entries, read);
      } else if (read.stream().anyMatch(file -> RealPaths.isWithin(file, output))) {
        // A second run would take the first one's output for input.
        throw refusal("holds the input");
      }
    }
    if (inPlace.isEmpty()) {
      requireOutput(entries);
    }
  }

  /** Refuses a new version of the table here that would drop rows of an input. */
  void checkVersion(boolean replacesAll) throws IOException {
    boolean isInPlace = inputs.get(0).places(context).contains(output);
    if (isInPlace && replacesAll && inputs.get(0).where != null) {
      throw refusal(FILTERED_INPUT);
    }
    for (Input input : inputs) {
      if (!isInPlace
          && input.places(context).stream().anyMatch(place -> RealPaths.isWithin(place, output))) {
        throw refusal("holds the input");
      }
    }
  }

  /** Lists all that is not bookkeeping, folders before their entries, and refuses any table. */
  private void list(FileStatus entry, List<FileStatus> entries) throws IOException {
    entries.add(entry);
    if (!entry.isDirectory()) {
      return;
    }
    FileStatus[] children = fileSystem.listStatus(entry.getPath());
    Arrays.sort(children);
    for (FileStatus child : children) {
      Optional<Table> table = Table.ofLog(fileSystem, child);
      if (table.isPresent()) {
        throw refusal((isOutput(entry) ? "is " : "holds ") + table.get());
      }
      if (!(child.isDirectory() ? STAGING : BOOKKEEPING).matcher(name(child)).matches()) {
        list(child, entries);
      }
    }
  }

  private void requireRead(Input input, List<FileStatus> entries, Set<Path> read)
      throws IOException {
    if (input.skipsCorruptFiles(context)) {
      throw refusal("is the input, of which ignoreCorruptFiles may leave files unread");
    }
    StructType partitions = input.partitionColumns(context);
    for (FileStatus entry : entries) {
      Matcher padded = PADDED_NUMBER.matcher(name(entry));
      if (isPartition(entry)
          && padded.matches()
          && input.keepsInferredTypes()
          && TypedColumn.find(partitions, padded.group(1))
              .filter(column -> column.type() instanceof NumericType)
              .isPresent()) {
        throw refusal(
            "holds '%s', whose zeros are lost unless --schema makes it a string"
                .formatted(relative(entry)));
      }
      if (hasBytes(entry) && !read.contains(RealPaths.of(hadoop, entry.getPath()))) {
        throw refusal("holds '%s', a file that the job does not read".formatted(relative(entry)));
      }
      if (isPartition(entry) && !isOutput(entry) && input.isRecursive()) {
        throw refusal(
            "holds '%s', whose value is not read with recursiveFileLookup"
                .formatted(relative(entry)));
      }
    }
  }

  private void requireOutput(List<FileStatus> entries) throws IOException {
    // A data file of another name is a job's only if the job marked it, and wrote no part files.
    boolean renamed =
        entries.get(0).isDirectory()
            && entries.stream().noneMatch(OverwriteGuard::isPart)
            && fileSystem.exists(new Path(output, "_SUCCESS"));
    for (FileStatus entry : entries) {
      boolean isData =
          renamed
              && !InputFiles.isHidden(name(entry))
              && Format.ofFileName(name(entry)).isPresent();
      if (isOutput(entry)) {
        if (hasBytes(entry) && !isPart(entry)) {
          throw refusal("is a file that the job does not read");
        }
      } else if (entry.isDirectory() ? !isPartition(entry) : !isData && !isPart(entry)) {
        throw refusal("holds '%s' and so is not a job's output".formatted(relative(entry)));
      }
    }
  }

  private boolean isOutput(FileStatus entry) {
    return entry.getPath().depth() == output.depth();
  }

  private String relative(FileStatus entry) {
    return isOutput(entry)
        ? name(entry)
        : entry.getPath().toUri().getPath().substring(output.toUri().getPath().length() + 1);
  }

  private static boolean isPart(FileStatus entry) {
    return entry.isFile() && name(entry).startsWith("part-");
  }

  private static boolean isPartition(FileStatus entry) {
    return entry.isDirectory() && InputFiles.isPartition(name(entry));
  }

  private static boolean hasBytes(FileStatus entry) {
    return entry.isFile() && entry.getLen() > 0;
  }

  private static String name(FileStatus entry) {
    return entry.getPath().getName();
  }

  private WrongCallException refusal(String reason) {
    return new WrongCallException(
        "Will not replace %s, which %s; give %s a folder of its own"
            .formatted(given, reason, option));
  }
}
