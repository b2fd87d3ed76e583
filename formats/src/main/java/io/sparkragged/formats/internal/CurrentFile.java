package io.sparkragged.formats.internal;

import java.net.URI;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.InputFileBlockHolder;

/** The input file that this thread's task is reading, which {@code input_file_name()} gives. */
public final class CurrentFile {
  private CurrentFile() {}

  /** Returns its URI, or the empty string. */
  public static String get() {
    return InputFileBlockHolder.getInputFilePath().toString();
  }

  /** Returns a file's name as a user would write it. */
  public static String display(URI file) {
    return "file".equals(file.getScheme()) ? file.getPath() : new Path(file).toString();
  }
}
