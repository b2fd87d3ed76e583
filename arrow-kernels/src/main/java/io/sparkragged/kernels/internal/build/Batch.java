package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.jspecify.annotations.Nullable;

/**
 * One run of a kernel. It takes the kernel through the selected rows, holds each row and the whole
 * result to their limits, and only then allocates and fills the result.
 */
public final class Batch {
  /** Leaves room below 2 GiB, where offsets and rows end, for a validity bit beside each byte. */
  public static final long MAX_ROW_BYTES = 1792L << 20;

  private final BufferAllocator allocator;
  private final @Nullable Storage reused;
  private final int maxRowElements;
  private final long maxBatchBytes;
  private final Selection selection;
  private final int rowCount;

  private int row;
  private long bytes;
  private long bytesBeforeRow;

  public Batch(
      BufferAllocator allocator,
      @Nullable Storage reused,
      int maxRowElements,
      long maxBatchBytes,
      Selection selection,
      int rowCount) {
    this.allocator = allocator;
    this.reused = reused;
    this.maxRowElements = maxRowElements;
    this.maxBatchBytes = Math.min(maxBatchBytes, MAX_ROW_BYTES);
    this.selection = selection;
    this.rowCount = rowCount;
  }

  /** Returns the vector that the result is written to, which the batch must have been given. */
  public Storage reused() {
    return Objects.requireNonNull(reused);
  }

  public BufferAllocator allocator() {
    return allocator;
  }

  public int maxRowElements() {
    return maxRowElements;
  }

  public long maxBatchBytes() {
    return maxBatchBytes;
  }

  public int rowCount() {
    return rowCount;
  }

  public boolean selects(int index) {
    return selection.rows().test(index);
  }

  /**
   * Builds the result.
   *
   * @param isNull tells the rows whose result is NULL
   * @param describeRow appends exactly one entry to {@code result}, or throws {@link BadRow}
   */
  public FieldVector build(Builder result, IntPredicate isNull, IntConsumer describeRow) {
    for (row = 0; row < rowCount; row++) {
      bytesBeforeRow = bytes;
      if (!selects(row) || isNull.test(row)) {
        result.appendNull();
        continue;
      }
      try {
        describeRow.accept(row);
        // Every element counts at least a byte, so most rows need no exact count.
        if (bytes - bytesBeforeRow > maxRowElements) {
          checkElements(result.mostElementsSince(row));
        }
        checkBytes(0);
      } catch (BadRow e) {
        selection.onBadRow().accept(e.reason(), row);
        result.truncate(row);
        bytes = bytesBeforeRow;
        result.appendNull();
      }
    }
    return fill(result);
  }

  /** Like {@link #build}, where each row appends just the elements of its list. */
  public ListVector buildLists(
      ListBuilder result, IntPredicate isNull, IntConsumer appendElements) {
    return (ListVector)
        build(
            result,
            isNull,
            index -> {
              appendElements.accept(index);
              result.endList();
            });
  }

  /** Like {@link #build}, where each row appends just the fields of its struct. */
  public StructVector buildStructs(
      StructBuilder result, IntPredicate isNull, IntConsumer appendFields) {
    return (StructVector)
        build(
            result,
            isNull,
            index -> {
              appendFields.accept(index);
              result.endStruct();
            });
  }

  /** Refuses a row with this many elements at one depth if that is past the limit. */
  public int checkElements(long count) {
    if (count > maxRowElements) {
      throw new BadRow(
          "the result would hold "
              + (count == Long.MAX_VALUE ? "at least " : "")
              + count
              + " elements in one row, but maxRowElements is "
              + maxRowElements);
    }
    return (int) count;
  }

  /**
   * Refuses now, before the kernel allocates anything for them, elements that it is going to append
   * to this row.
   */
  public int checkRoom(long count, int bytesEach) {
    int checked = checkElements(count);
    checkBytes(count * bytesEach);
    return checked;
  }

  /** Refuses the row, or the batch, if it has no room for this many more bytes. */
  public void checkBytes(long moreBytes) {
    long rowBytes = bytes + moreBytes - bytesBeforeRow;
    if (rowBytes > MAX_ROW_BYTES) {
      throw new BadRow(
          "the result would take "
              + rowBytes
              + " bytes or more in one row, but a row can hold only "
              + MAX_ROW_BYTES);
    }
    if (bytes + moreBytes > maxBatchBytes && row > 0) {
      throw new BatchTooLargeException(row, maxBatchBytes);
    }
  }

  public void charge(long moreBytes) {
    bytes += moreBytes;
  }

  private FieldVector fill(Builder result) {
    if (reused != null) {
      result.writeTo(reused);
      return reused.finish(rowCount);
    }
    FieldVector vector = result.field("result").createVector(allocator);
    try {
      Storage storage = new Storage(vector);
      result.writeTo(storage);
      return storage.finish(rowCount);
    } catch (RuntimeException | Error e) {
      vector.close();
      throw e;
    }
  }
}
