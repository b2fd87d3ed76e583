package io.sparkragged.kernels.internal.pack;

import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to pack.
 *
 * @param columns the names of the packed columns, which come before the kept ones in a batch
 * @param separated whether each row that is not empty ends in a separator, which errors leave out
 * @param seed shuffles the rows of each buffer, or is null to leave them in order
 */
public record Packing(
    List<String> columns,
    int length,
    Cut cut,
    boolean separated,
    @Nullable Long seed,
    long bufferBytes)
    implements PartitionKernel.Factory {
  public static final String NAME = "pack_sequences";

  /** Takes a column and its size, and another column and its size. */
  public static final String UNEQUAL =
      "'%s' has %s entries but '%s' has %s in the same row; they must have as many";

  /** Takes a column, its size, {@link #separatorNote} and the length. */
  public static final String TOO_LONG =
      "a row of '%s' has %s entries%s but length is %s; set overflow to split or truncate, or the strategy to concat";

  /** Where rows are cut into pieces. All but {@link #AT_PACK_ENDS} pack those by best fit. */
  public enum Cut {
    /** A row that is longer than a pack is bad. */
    NEVER,
    SPLIT,
    TRUNCATE,
    AT_PACK_ENDS
  }

  public static String separatorNote(boolean separated) {
    return separated ? " and a separator," : "";
  }

  @Override
  public PartitionKernel create(PartitionKernel.Context context) {
    return new Packer(this, context);
  }

  @Override
  public boolean dependsOnOrder() {
    return true;
  }
}
