package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.batch.BatchSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;

/** The map side: reduces batches into groups, and hands these on early when memory runs out. */
final class PartialIterator extends AggregateIterator {
  private final BatchSource source;
  private final List<List<Expression>> inputs;
  private final UnsafeProjection toPartialRow;
  private final JoinedRow keyAndStates = new JoinedRow();
  private final RowBuffer keys = new RowBuffer();
  private final UnsafeRow key;
  private int[] keyOffsets = new int[0];
  private int[] hashes = new int[0];
  private int[] groupOfRow = new int[0];

  PartialIterator(
      AggregateTask plan,
      List<List<Expression>> inputs,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition) {
    super(plan);
    this.inputs = inputs;
    key = new UnsafeRow(plan.keys().size());
    List<Expression> loaded = new ArrayList<>();
    for (List<Expression> ofAggregate : inputs) {
      loaded.addAll(
          isFiltered(ofAggregate) ? ofAggregate : ofAggregate.subList(0, ofAggregate.size() - 1));
    }
    source =
        BatchSource.of(
            input,
            columnar,
            new BatchSource.Plan(loaded, plan.keys(), plan.limits().inputBytes()),
            partition,
            workspace);
    List<Expression> fields = new ArrayList<>(plan.keyFields());
    inputs.forEach(
        each -> fields.add(new BoundReference(fields.size(), DataTypes.BinaryType, false)));
    toPartialRow = UnsafeProjection.create(Scala.<Expression>seq(fields));
  }

  @Override
  boolean fill() {
    for (int rows = load(); rows > 0; rows = load()) {
      long started = System.nanoTime();
      accumulate(rows);
      plan.metrics().kernelTime().add(System.nanoTime() - started);
      plan.metrics().batches().add(1);
      if (!memory.admits(groups)) {
        plan.spills().add(1);
        return true;
      }
    }
    return false;
  }

  @Override
  InternalRow row(int group) {
    return toPartialRow.apply(keyAndStates.apply(groups.keys.key(group), groups.states(group)));
  }

  private int load() {
    task.killTaskIfInterrupted();
    return source.load(plan.limits().rows());
  }

  private void accumulate(int rows) {
    findGroups(rows);
    int vector = 0;
    for (int aggregate = 0; aggregate < inputs.size(); aggregate++) {
      Column[] columns = new Column[inputs.get(aggregate).size() - 1];
      for (int i = 0; i < columns.length; i++) {
        columns[i] = new Column(source.vector(vector++));
      }
      int[] admitted =
          isFiltered(inputs.get(aggregate))
              ? admit(new Column(source.vector(vector++)))
              : groupOfRow;
      groups.accumulators[aggregate].add(columns, admitted);
    }
  }

  private void findGroups(int rows) {
    if (rows > groupOfRow.length) {
      groupOfRow = new int[rows];
      hashes = new int[rows];
      keyOffsets = new int[rows + 1];
    }
    keys.clear();
    for (int row = 0; row < rows; row++) {
      UnsafeRow carried = source.carried(row);
      hashes[row] = KeyTable.hash(carried);
      keys.append(carried);
      keyOffsets[row + 1] = keys.size();
    }
    groups.keys.prefetch(hashes, rows);
    for (int row = 0; row < rows; row++) {
      groupOfRow[row] =
          groups.keys.groupOf(keys.point(key, keyOffsets[row], keyOffsets[row + 1]), hashes[row]);
    }
    groups.ensureGroups();
  }

  private int[] admit(Column filter) {
    int[] admitted = new int[filter.size()];
    Arrays.setAll(
        admitted,
        row ->
            !filter.isNull(row) && Bits.get(filter.dataAddress(), row)
                ? groupOfRow[row]
                : GroupedAccumulator.NO_GROUP);
    return admitted;
  }

  private static boolean isFiltered(List<Expression> inputs) {
    return !inputs.get(inputs.size() - 1).equals(Literal.TrueLiteral());
  }
}
