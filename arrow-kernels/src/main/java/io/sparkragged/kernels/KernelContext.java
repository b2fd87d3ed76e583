package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Where a kernel gets its memory, how much it may make, and what it does with a bad row.
 *
 * <p>Every kernel borrows its arguments, which hold one entry for each row, and returns a vector
 * that the caller must close. If it throws, it leaves nothing allocated. A NULL argument gives a
 * NULL row unless the kernel says otherwise. Wrong types throw {@link IllegalArgumentException},
 * and bad data throws {@link RaggedException}.
 */
public final class KernelContext {
  /** The default of {@link #withMaxRowElements}. */
  public static final int DEFAULT_MAX_ROW_ELEMENTS = 100_000_000;

  private final BufferAllocator allocator;
  private final int maxRowElements;
  private final long maxBatchBytes;
  private final Selection selection;
  private final @Nullable Storage reused;

  private KernelContext(
      BufferAllocator allocator,
      int maxRowElements,
      long maxBatchBytes,
      Selection selection,
      @Nullable Storage reused) {
    this.allocator = allocator;
    this.maxRowElements = maxRowElements;
    this.maxBatchBytes = maxBatchBytes;
    this.selection = selection;
    this.reused = reused;
  }

  /** Returns a context that takes memory from {@code allocator} and fails on a bad row. */
  public static KernelContext of(BufferAllocator allocator) {
    return new KernelContext(
        allocator, DEFAULT_MAX_ROW_ELEMENTS, Long.MAX_VALUE, Selection.ALL, null);
  }

  /**
   * Makes a row bad if its result has more than {@code limit} elements at any one depth. Those that
   * a NULL entry spans in Arrow's memory count too.
   */
  public KernelContext withMaxRowElements(int limit) {
    if (limit < 1) {
      throw new IllegalArgumentException("maxRowElements is " + limit + " but must be at least 1");
    }
    return new KernelContext(allocator, limit, maxBatchBytes, selection, reused);
  }

  /**
   * Makes a kernel throw {@link BatchTooLargeException} rather than allocate more than about {@code
   * limit} bytes for several rows. Arrow's 32-bit offsets hold any batch to 1.75 GiB.
   */
  public KernelContext withMaxBatchBytes(long limit) {
    return new KernelContext(allocator, maxRowElements, limit, selection, reused);
  }

  /** Makes a bad row give NULL and not an exception. */
  public KernelContext withNullOnError() {
    return with(selection.withNullOnError());
  }

  /** Makes a bad row give NULL, and tells {@code handler} its reason and its position. */
  public KernelContext withBadRowHandler(ObjIntConsumer<String> handler) {
    return with(selection.withOnBadRow(handler));
  }

  /** Makes a kernel compute only some rows. The others give NULL, whatever data they hold. */
  public KernelContext withSelectedRows(IntPredicate rows) {
    return with(selection.withRows(rows));
  }

  /**
   * Makes each call overwrite and return {@code result}, which saves allocating for every batch. It
   * must have the result's type and be no argument of the call. It stays the caller's to close,
   * also when a kernel throws, and the returned context serves one thread.
   */
  public KernelContext reusing(FieldVector result) {
    return new KernelContext(
        allocator, maxRowElements, maxBatchBytes, selection, new Storage(result));
  }

  private KernelContext with(Selection other) {
    return new KernelContext(allocator, maxRowElements, maxBatchBytes, other, reused);
  }

  /** An optional argument that was left out is null. */
  Batch batch(FieldVector first, @Nullable FieldVector... others) {
    int rowCount = first.getValueCount();
    for (FieldVector argument : others) {
      if (argument != null && argument.getValueCount() != rowCount) {
        throw new IllegalArgumentException(
            "one argument has " + rowCount + " rows but another has " + argument.getValueCount());
      }
    }
    return new Batch(allocator, reused, maxRowElements, maxBatchBytes, selection, rowCount);
  }
}
