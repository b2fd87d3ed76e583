package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One run's exchange of an output for its new folder. An object store renames a folder file by
 * file, and may break off anywhere, so two empty files record whose files the output holds.
 *
 * <pre>
 * 1. create   .out.ragged-swap-ID
 * 2. rename   out                 to  .out.ragged-old-ID, after taking its _SUCCESS away
 * 3. create   .out.ragged-arriving-ID
 * 4. rename   .out.ragged-new-ID  to  out, and only then give it its _SUCCESS
 * 5. delete   the two files
 * </pre>
 *
 * Until the end of 4, {@link #settle} undoes all of it, and may itself break off and be repeated.
 */
record Swap(FileSystem fileSystem, Path target, String run) {
  static final String SUCCESS = "_SUCCESS";

  /** What {@link #SUCCESS} is called while its folder is on the move. Some committers fill it. */
  private static final String HELD = "_ragged_held_marker";

  private static final Pattern SWAP_FILE = Pattern.compile("\\.(.+)\\.ragged-swap-.*");

  /** What a run puts beside the output. */
  enum Part {
    NEW,
    OLD,
    TRASH,
    SWAP,
    ARRIVING
  }

  /** The swaps of which this part lies beside the target. */
  static List<Swap> thatLeft(FileSystem fileSystem, Path target, Part part) throws IOException {
    if (!fileSystem.exists(target.getParent())) {
      return List.of();
    }
    String prefix = new Swap(fileSystem, target, "").path(part).getName();
    return Arrays.stream(
            fileSystem.listStatus(target.getParent(), path -> path.getName().startsWith(prefix)))
        .map(entry -> entry.getPath().getName().substring(prefix.length()))
        .map(run -> new Swap(fileSystem, target, run))
        .toList();
  }

  /** One of the folders whose swap has broken off or is under way. */
  static Optional<Path> unfinished(FileSystem fileSystem, Set<Path> folders) throws IOException {
    for (Path parent :
        folders.stream().map(Path::getParent).filter(Objects::nonNull).distinct().toList()) {
      for (FileStatus entry : fileSystem.listStatus(parent)) {
        Matcher swap = SWAP_FILE.matcher(entry.getPath().getName());
        if (swap.matches()) {
          Path folder = new Path(parent, "./" + swap.group(1));
          if (folders.contains(folder) && !fileSystem.exists(new Path(folder, SUCCESS))) {
            return Optional.of(folder);
          }
        }
      }
    }
    return Optional.empty();
  }

  /** The leading "./" keeps a colon in the name from being read as a scheme. */
  Path path(Part part) {
    return new Path(
        target.getParent(),
        "./.%s.ragged-%s-%s"
            .formatted(target.getName(), part.name().toLowerCase(Locale.ROOT), run));
  }

  boolean has(Part part) throws IOException {
    return fileSystem.exists(path(part));
  }

  /** Takes the steps up to the deleting of the first file, which no later run undoes. */
  void exchange() throws IOException {
    hold(path(Part.NEW));
    List<String> newNames = names(path(Part.NEW));
    fileSystem.create(path(Part.SWAP)).close();
    moveOldAway();
    fileSystem.create(path(Part.ARRIVING)).close();
    rename(path(Part.NEW), target);
    if (!has(Part.ARRIVING) || !names(target).equals(newNames)) {
      throw new IOException("Another program changed " + target + " while it was being replaced");
    }
    release(target);
    delete(path(Part.SWAP));
  }

  private void moveOldAway() throws IOException {
    if (fileSystem.exists(target)) {
      hold(target);
      rename(target, path(Part.OLD));
      requireAbsent(target);
    }
  }

  /** Takes step 5, or what is left of it. */
  void finish() throws IOException {
    delete(path(Part.SWAP));
    delete(path(Part.ARRIVING));
  }

  /** Ends an exchange that broke off. Returns true if the new output stands, and not the old. */
  boolean settle() throws IOException {
    if (!has(Part.SWAP)) {
      return has(Part.ARRIVING);
    }
    if (has(Part.ARRIVING)) {
      if (holds(target, SUCCESS)) {
        release(target);
        finish();
        return true;
      }
      merge(target, path(Part.NEW));
      delete(path(Part.ARRIVING));
    }
    if (has(Part.OLD) && holds(target, SUCCESS)) {
      throw new JobFailedException(
          "%s was written again after a run died while replacing it; keep it or the old files in %s, and delete %s"
              .formatted(target, path(Part.OLD), path(Part.SWAP)));
    }
    restore();
    return false;
  }

  /** Brings the old files back to the output, which has none but old ones. */
  void restore() throws IOException {
    if (!has(Part.SWAP)) {
      fileSystem.create(path(Part.SWAP)).close();
    }
    hold(path(Part.OLD));
    merge(path(Part.OLD), target);
    release(target);
    delete(path(Part.SWAP));
  }

  /** Renames the old copy before it is deleted, so that half of one can never be restored. */
  void condemn() throws IOException {
    merge(path(Part.OLD), path(Part.TRASH));
  }

  private void hold(Path folder) throws IOException {
    if (holds(folder, SUCCESS)) {
      merge(new Path(folder, SUCCESS), new Path(folder, HELD));
    }
  }

  private void release(Path folder) throws IOException {
    if (holds(folder, HELD)) {
      merge(new Path(folder, HELD), new Path(folder, SUCCESS));
    }
  }

  private boolean holds(Path folder, String name) throws IOException {
    return fileSystem.exists(folder)
        && fileSystem.getFileStatus(folder).isDirectory()
        && fileSystem.exists(new Path(folder, name));
  }

  /** A rename that goes on where one in either direction has broken off. */
  private void merge(Path from, Path to) throws IOException {
    if (!fileSystem.exists(from)) {
      return;
    }
    if (!fileSystem.exists(to)) {
      rename(from, to);
      return;
    }
    FileStatus source = fileSystem.getFileStatus(from);
    if (source.isDirectory()) {
      for (String name : names(from)) {
        merge(new Path(from, "./" + name), new Path(to, "./" + name));
      }
    } else if (source.getLen() > fileSystem.getFileStatus(to).getLen()) {
      // Of two copies of a file, the shorter is the one that was being written.
      delete(to);
      rename(from, to);
    }
    delete(from);
  }

  private List<String> names(Path folder) throws IOException {
    return Arrays.stream(fileSystem.listStatus(folder))
        .map(entry -> entry.getPath().getName())
        .sorted()
        .toList();
  }

  private void rename(Path from, Path to) throws IOException {
    // Hadoop would move the source into an existing folder instead of failing.
    requireAbsent(to);
    if (!fileSystem.rename(from, to)) {
      throw new IOException("Cannot rename " + from + " to " + to);
    }
  }

  private void requireAbsent(Path path) throws IOException {
    if (fileSystem.exists(path)) {
      throw new IOException(path + " is in the way of a rename");
    }
  }

  private void delete(Path path) throws IOException {
    if (!fileSystem.delete(path, true) && fileSystem.exists(path)) {
      throw new IOException("Cannot delete " + path);
    }
  }
}
