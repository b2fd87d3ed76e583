package io.sparkragged.internal.job;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Renames and deletes file by file, as an object store does, and fails at a chosen step. */
final class FailingStore extends RawLocalFileSystem {
  enum Failure {
    /** One call throws. */
    ONCE,
    /** One rename or delete returns false. */
    REFUSAL,
    /** Every call from then on throws, which is all that a store sees of a dead process. */
    DEATH
  }

  private Failure failure = Failure.ONCE;
  private int stepsLeft = Integer.MAX_VALUE;
  private Runnable observer = () -> {};

  void failAt(int step, Failure how) {
    stepsLeft = step;
    failure = how;
  }

  /** Stops failing, and tells whether the chosen step was reached. */
  boolean heal() {
    boolean reached = stepsLeft < 0;
    stepsLeft = Integer.MAX_VALUE;
    return reached;
  }

  /** Runs the check before every step. */
  void observe(Runnable check) {
    observer = check;
  }

  @Override
  public URI getUri() {
    return URI.create("store:///");
  }

  @Override
  public boolean exists(Path path) throws IOException {
    step();
    return pathToFile(path).exists();
  }

  @Override
  public FileStatus[] listStatus(Path folder) throws IOException {
    step();
    return super.listStatus(folder);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    java.nio.file.Path source = pathToFile(from).toPath();
    // In order of name, so that _SUCCESS arrives before the parts.
    for (java.nio.file.Path entry : tree(source, Comparator.naturalOrder())) {
      java.nio.file.Path copy = pathToFile(to).toPath().resolve(source.relativize(entry));
      if (!step()) {
        return false;
      }
      if (Files.isDirectory(entry)) {
        Files.createDirectory(copy);
      } else {
        byte[] bytes = Files.readAllBytes(entry);
        Files.write(copy, Arrays.copyOf(bytes, bytes.length / 2));
        if (!step()) {
          return false;
        }
        Files.write(copy, bytes);
        if (!step()) {
          return false;
        }
        Files.delete(entry);
      }
    }
    return delete(from, true);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    for (java.nio.file.Path entry : tree(pathToFile(path).toPath(), Comparator.reverseOrder())) {
      if (!step()) {
        return false;
      }
      Files.delete(entry);
    }
    // The answer to a call that has done its work can be lost too.
    return step();
  }

  @Override
  protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode)
      throws IOException {
    step();
    return Files.newOutputStream(pathToFile(file).toPath());
  }

  /** Hadoop would start a process for each call. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  private boolean step() throws IOException {
    observer.run();
    stepsLeft--;
    if (failure == Failure.DEATH ? stepsLeft >= 0 : stepsLeft != -1) {
      return true;
    }
    if (failure == Failure.REFUSAL) {
      return false;
    }
    throw new IOException("Connection reset");
  }

  private static List<java.nio.file.Path> tree(
      java.nio.file.Path root, Comparator<java.nio.file.Path> order) throws IOException {
    if (!Files.exists(root)) {
      return List.of();
    }
    try (Stream<java.nio.file.Path> entries = Files.walk(root)) {
      return entries.sorted(order).toList();
    }
  }
}
