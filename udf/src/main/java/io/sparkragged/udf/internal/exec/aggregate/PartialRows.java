package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.move.BlockWriter;
import io.sparkragged.kernels.internal.move.ScatteredRows;
import io.sparkragged.udf.internal.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;

/**
 * Makes and reads the partial rows of {@link AggregateTask}. A row is valid until the next is made.
 */
final class PartialRows {
  private final AggregateTask plan;
  private final UnsafeProjection toRow;
  private final UnsafeProjection toKey;
  private final JoinedRow joined = new JoinedRow();
  private final BlockWriter blocks = new BlockWriter();
  private final RowWriter keys;

  PartialRows(AggregateTask plan) {
    this.plan = plan;
    List<Expression> fields = new ArrayList<>(plan.keyFields());
    toKey = UnsafeProjection.create(Scala.<Expression>seq(fields));
    while (fields.size() <= plan.blockField()) {
      fields.add(new BoundReference(fields.size(), DataTypes.BinaryType, true));
    }
    toRow = UnsafeProjection.create(Scala.<Expression>seq(fields));
    keys = new RowWriter(plan.keyTypes());
  }

  UnsafeRow ofGroup(Groups groups, int group) {
    Object[] fields = newFields();
    for (int i = 0; i < groups.accumulators.length; i++) {
      fields[i] = groups.accumulators[i].state(group);
    }
    return of(groups.keys.key(group), fields);
  }

  /** Writes a group as rows of moderate size, so that a large one is never copied whole. */
  void spill(Groups groups, int group, SpillFile file) {
    for (int i = 0; i < groups.accumulators.length; i++) {
      Object[] fields = newFields();
      int aggregate = i;
      groups.accumulators[i].forEachPiece(
          group,
          piece -> {
            fields[aggregate] = piece;
            file.write(of(groups.keys.key(group), fields));
          });
    }
  }

  /** The block's first key stands for all of them, since they go to the same place. */
  UnsafeRow ofBlock(Column[] batch, ScatteredRows rows, int partition) {
    Object[] fields = newFields();
    int start = rows.start(partition);
    fields[fields.length - 1] = blocks.write(batch, rows.rows(), start, rows.end(partition));
    return of(keyOf(batch, rows.rows()[start]), fields);
  }

  UnsafeRow keyOf(Column[] batch, int row) {
    return keys.write(batch, row);
  }

  UnsafeRow keyOf(InternalRow partialRow) {
    return toKey.apply(partialRow);
  }

  void mergeStates(InternalRow partialRow, Groups groups) {
    int group = groups.groupOf(keyOf(partialRow));
    for (int i = 0, field = plan.keys().size(); i < groups.accumulators.length; i++, field++) {
      if (!partialRow.isNullAt(field)) {
        groups.accumulators[i].merge(group, partialRow.getBinary(field));
      }
    }
  }

  private Object[] newFields() {
    return new Object[plan.aggregates().size() + 1];
  }

  private UnsafeRow of(UnsafeRow key, Object[] fields) {
    return toRow.apply(joined.apply(key, new GenericInternalRow(fields)));
  }
}
