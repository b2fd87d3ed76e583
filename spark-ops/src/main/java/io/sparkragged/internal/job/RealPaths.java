package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.CurrentFile;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** Gives each place one spelling, so that paths can be compared. */
final class RealPaths {
  private RealPaths() {}

  /** The path with its scheme, from the root, and on the local disk with its links followed. */
  static Path of(Configuration hadoop, Path path) throws IOException {
    Path qualified = path.getFileSystem(hadoop).makeQualified(path);
    return "file".equals(qualified.toUri().getScheme())
        ? ofLocal(qualified.toUri().getPath())
        : qualified;
  }

  static Path ofLocal(String path) throws IOException {
    return new Path("file", null, new File(path).getCanonicalPath());
  }

  /** The path as a user would write it. */
  static String display(Path path) {
    return CurrentFile.display(path.toUri());
  }

  /** Whether {@code path} is {@code folder} or lies inside it. */
  static boolean isWithin(Path path, Path folder) {
    for (Path ancestor = path; ancestor != null; ancestor = ancestor.getParent()) {
      if (ancestor.equals(folder)) {
        return true;
      }
    }
    return false;
  }
}
