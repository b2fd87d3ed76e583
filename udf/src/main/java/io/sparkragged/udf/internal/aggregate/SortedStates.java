package io.sparkragged.udf.internal.aggregate;

import io.sparkragged.udf.internal.Scala;
import io.sparkragged.udf.internal.batch.BatchLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.jspecify.annotations.Nullable;

/**
 * Brings the states of equal keys together with Spark's external sorter. Keys are sorted as bytes,
 * so their types need no order.
 */
final class SortedStates implements AutoCloseable {
  /** Small, so that the sorter can start while the groups still hold most of the memory. */
  private static final long MAX_PAGE_BYTES = 1L << 20;

  private final UnsafeExternalRowSorter sorter;
  private final UnsafeProjection toRow;
  private final int stateCount;
  private final UnsafeRow key;
  private scala.collection.@Nullable Iterator<InternalRow> rows;
  private @Nullable InternalRow pending;

  SortedStates(int keyCount, int stateCount, TaskContext task) {
    this.stateCount = stateCount;
    key = new UnsafeRow(keyCount);
    StructType schema = new StructType().add("key", DataTypes.BinaryType);
    for (int i = 0; i < stateCount; i++) {
      schema = schema.add("state" + i, DataTypes.BinaryType);
    }
    toRow = UnsafeProjection.create(schema);
    try {
      sorter =
          UnsafeExternalRowSorter.create(
              schema,
              RowOrdering.createNaturalAscendingOrdering(
                  Scala.<DataType>seq(List.of(DataTypes.BinaryType))),
              PrefixComparators.LONG,
              new KeyHash(),
              Math.min(MAX_PAGE_BYTES, task.taskMemoryManager().pageSizeBytes()),
              false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void insert(UnsafeRow groupKey, InternalRow states, int firstState) {
    Object[] fields = new Object[1 + stateCount];
    Arrays.setAll(fields, i -> i == 0 ? groupKey.getBytes() : states.getBinary(firstState + i - 1));
    try {
      sorter.insertRow(toRow.apply(new GenericInternalRow(fields)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Merges about a batch of groups, each with all its states, and tells whether more follow. */
  boolean mergeWholeGroups(Groups groups, BatchLimits limits) {
    for (InternalRow row = nextRow(); row != null; row = nextRow()) {
      byte[] keyBytes = row.getBinary(0);
      key.pointTo(keyBytes, keyBytes.length);
      boolean isFull = groups.size() >= limits.rows() || groups.bytes() >= limits.bytes();
      if (isFull && groups.size() > 0 && !key.equals(groups.keys.key(groups.size() - 1))) {
        pending = row;
        return true;
      }
      groups.merge(key, row, 1);
    }
    return false;
  }

  private @Nullable InternalRow nextRow() {
    InternalRow row = pending;
    pending = null;
    if (rows == null) {
      try {
        rows = sorter.sort();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return row == null && rows.hasNext() ? rows.next() : row;
  }

  @Override
  public void close() {
    sorter.cleanupResources();
  }

  private static final class KeyHash extends UnsafeExternalRowSorter.PrefixComputer {
    private final Prefix prefix = new Prefix();

    @Override
    public Prefix computePrefix(InternalRow row) {
      byte[] bytes = row.getBinary(0);
      prefix.value = XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, 0);
      return prefix;
    }
  }
}
