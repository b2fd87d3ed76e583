package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.Settings;
import java.io.Serializable;

/** How many rows, and about how many bytes in any one vector, a batch may have. */
public record BatchLimits(int rows, long bytes) implements Serializable {
  private static final long CACHED_BYTES = 96 << 10;

  public static BatchLimits fromSettings() {
    return new BatchLimits(Settings.batchRows(), Settings.batchBytes());
  }

  /**
   * Input that stays in the processor's cache beside its results is copied several times faster.
   */
  public long inputBytes() {
    return Math.min(bytes, CACHED_BYTES);
  }
}
