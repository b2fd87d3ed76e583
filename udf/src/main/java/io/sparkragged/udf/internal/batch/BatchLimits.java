package io.sparkragged.udf.internal.batch;

import io.sparkragged.udf.internal.Settings;
import java.io.Serializable;

/** How many rows, and about how many bytes in any one vector, a batch may have. */
public record BatchLimits(int rows, long bytes) implements Serializable {
  public static BatchLimits fromSettings() {
    return new BatchLimits(Settings.batchRows(), Settings.batchBytes());
  }
}
