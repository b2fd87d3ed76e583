package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Groups on their way to and from disk, as rows of binary fields: the key, then each state. */
final class StateRows {
  private final StructType schema;
  private final UnsafeProjection toRow;
  private final UnsafeRow key;
  private @Nullable InternalRow pending;

  StateRows(AggregateTask plan) {
    StructType fields = new StructType().add("key", DataTypes.BinaryType);
    for (int i = 0; i < plan.aggregates().size(); i++) {
      fields = fields.add("state" + i, DataTypes.BinaryType);
    }
    schema = fields;
    toRow = UnsafeProjection.create(schema);
    key = new UnsafeRow(plan.keys().size());
  }

  StructType schema() {
    return schema;
  }

  /** Returns a row that is valid until the next call. */
  UnsafeRow rowOf(UnsafeRow groupKey, InternalRow states, int firstState) {
    Object[] fields = new Object[schema.size()];
    Arrays.setAll(fields, i -> i == 0 ? groupKey.getBytes() : states.getBinary(firstState + i - 1));
    return toRow.apply(new GenericInternalRow(fields));
  }

  /**
   * Merges about a batch of groups, each with all its states, and tells whether more follow.
   *
   * @param rows gives the rows of equal keys one after the other, and null at the end
   */
  boolean mergeWholeGroups(
      Supplier<? extends @Nullable InternalRow> rows, Groups groups, BatchLimits limits) {
    InternalRow first = pending == null ? rows.get() : pending;
    pending = null;
    for (InternalRow row = first; row != null; row = rows.get()) {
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
}
