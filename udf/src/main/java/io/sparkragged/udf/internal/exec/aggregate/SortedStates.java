package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.jspecify.annotations.Nullable;

/**
 * Brings the states of equal keys together with Spark's external sorter. Keys are sorted as bytes,
 * so their types need no order.
 */
final class SortedStates implements AutoCloseable {
  private final StateRows states;
  private final UnsafeExternalRowSorter sorter;
  private scala.collection.@Nullable Iterator<InternalRow> rows;

  SortedStates(AggregateTask plan, TaskContext task) {
    states = new StateRows(plan);
    try {
      sorter =
          UnsafeExternalRowSorter.create(
              states.schema(),
              RowOrdering.createNaturalAscendingOrdering(
                  Scala.<DataType>seq(List.of(DataTypes.BinaryType))),
              PrefixComparators.LONG,
              new KeyHash(),
              // Spark's size allows for an array's header. A round one takes twice the G1 regions.
              task.taskMemoryManager().pageSizeBytes(),
              false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void insert(UnsafeRow key, InternalRow partialRow, int firstState) {
    insert(states.rowOf(key, partialRow, firstState));
  }

  void insertAll(SpilledGroups groups) {
    for (UnsafeRow row = groups.next(); row != null; row = groups.next()) {
      insert(row);
    }
  }

  /** Merges about a batch of groups, each with all its states, and tells whether more follow. */
  boolean mergeWholeGroups(Groups groups, BatchLimits limits) {
    return states.mergeWholeGroups(this::next, groups, limits);
  }

  private void insert(UnsafeRow row) {
    try {
      sorter.insertRow(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable InternalRow next() {
    if (rows == null) {
      try {
        rows = sorter.sort();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return rows.hasNext() ? rows.next() : null;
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
