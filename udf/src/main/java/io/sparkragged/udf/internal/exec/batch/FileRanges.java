package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.udf.internal.exec.batch.InputFileTracker.Block;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the files of a batch that spans several, so that a bad row is reported with its own.
 * What is made of such a batch belongs to no file.
 */
final class FileRanges {
  private final NavigableMap<Integer, Block> byEnd = new TreeMap<>();
  private @Nullable Block scanFile;

  void beginBatch() {
    byEnd.clear();
    if (scanFile != null) {
      scanFile.makeCurrent();
    }
  }

  /** Notes that the rows since the last call, up to {@code end}, are from the current file. */
  void endRange(int end) {
    byEnd.putIfAbsent(end, Block.current());
  }

  void endBatch() {
    scanFile = Block.current();
    InputFileBlockHolder.unset();
  }

  void makeCurrent(int row) {
    Map.Entry<Integer, Block> range = byEnd.higherEntry(row);
    if (range != null) {
      range.getValue().makeCurrent();
    }
  }
}
