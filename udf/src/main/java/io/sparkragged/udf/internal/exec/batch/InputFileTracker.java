package io.sparkragged.udf.internal.exec.batch;

import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code input_file_name()} right above an operator that reads ahead. Spark holds the current
 * file in a thread-local, so a batch ends with its file, and that file is put back while the
 * batch's rows are handed on.
 */
final class InputFileTracker {
  private @Nullable Block batchFile;
  private @Nullable Block scanFile;

  record Block(UTF8String path, long start, long length) {
    static Block current() {
      return new Block(
          InputFileBlockHolder.getInputFilePath(),
          InputFileBlockHolder.getStartOffset(),
          InputFileBlockHolder.getLength());
    }

    /** The scan makes a new string for each block, so identity is enough and costs nothing. */
    @SuppressWarnings("ReferenceEquality")
    boolean isCurrent() {
      return path == InputFileBlockHolder.getInputFilePath();
    }

    void makeCurrent() {
      if (start < 0) {
        InputFileBlockHolder.unset();
      } else {
        InputFileBlockHolder.set(path.toString(), start, length);
      }
    }
  }

  void beginBatch() {
    if (scanFile != null) {
      scanFile.makeCurrent();
    }
    scanFile = null;
    batchFile = null;
  }

  /** Tells whether the row just read comes from the same file as the batch's first. */
  boolean isSameFile() {
    if (batchFile == null) {
      batchFile = Block.current();
    }
    return batchFile.isCurrent();
  }

  void endBatch() {
    if (batchFile != null && !batchFile.isCurrent()) {
      scanFile = Block.current();
      batchFile.makeCurrent();
    }
  }
}
