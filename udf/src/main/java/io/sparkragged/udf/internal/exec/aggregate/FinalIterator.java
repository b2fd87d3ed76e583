package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The reduce side: merges partial rows in memory. If that runs out, all of them go through a sort
 * that spills, and come back with equal keys together, to be merged a few groups at a time.
 */
final class FinalIterator extends AggregateIterator {
  private final scala.collection.Iterator<InternalRow> input;
  private final int keyCount;
  private final UnsafeProjection toKey;
  private final UnsafeProjection toOutputWithoutResults;
  private final Storage[] targets;
  private final ValueWriter[] writers;
  private final Column[] results;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;

  private @Nullable SortedStates sorted;
  private int targetGroups;
  private int resultsFrom;
  private int resultsTo;

  FinalIterator(AggregateTask plan, scala.collection.Iterator<InternalRow> input) {
    super(plan);
    this.input = input;
    keyCount = plan.keys().size();
    toKey = UnsafeProjection.create(Scala.<Expression>seq(plan.keys()));
    List<DataType> types = plan.aggregates().stream().map(ResolvedCall::resultType).toList();
    targets =
        types.stream().map(type -> new Storage(workspace.newVector(type))).toArray(Storage[]::new);
    writers = types.stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    results = new Column[types.size()];
    List<Expression> fields = new ArrayList<>(plan.keyFields());
    types.forEach(type -> fields.add(new Literal(null, DataTypes.LongType)));
    toOutputWithoutResults = UnsafeProjection.create(Scala.<Expression>seq(fields));
    output = new UnsafeRow(fields.size());
    targetGroups = plan.limits().rows();
  }

  @Override
  boolean fill() {
    while (sorted == null && input.hasNext()) {
      InternalRow row = input.next();
      groups.merge(toKey.apply(row), row, keyCount);
      // Sorting cannot make a single group smaller.
      if (!memory.admits(groups) && groups.size() > 1) {
        sortAll();
      }
    }
    return sorted != null && sorted.mergeWholeGroups(groups, plan.limits());
  }

  private void sortAll() {
    recordPeakMemory();
    try (SpilledGroups spilled = spill(0)) {
      sorted = new SortedStates(plan, task);
      sorted.insertAll(spilled);
    }
    while (input.hasNext()) {
      InternalRow row = input.next();
      sorted.insert(toKey.apply(row), row, keyCount);
    }
  }

  @Override
  InternalRow row(int group) {
    if (group == 0 || group == resultsTo) {
      computeResults(group);
    }
    buffer.clear();
    buffer.append(toOutputWithoutResults.apply(groups.keys.key(group)));
    for (int i = 0; i < writers.length; i++) {
      writers[i].writeField(
          buffer, 0, output.numFields(), keyCount + i, results[i], group - resultsFrom);
    }
    return buffer.point(output, 0, buffer.size());
  }

  private void computeResults(int firstGroup) {
    task.killTaskIfInterrupted();
    long started = System.nanoTime();
    int count = Math.min(targetGroups, groups.size() - firstGroup);
    targetGroups = (int) Math.min(plan.limits().rows(), targetGroups + targetGroups / 16 + 1L);
    for (int i = 0; i < results.length; ) {
      try {
        results[i] =
            groups.accumulators[i].results(firstGroup, count, plan.limits().bytes(), targets[i]);
        i++;
      } catch (BatchTooLargeException e) {
        count = e.rowsThatFit();
        targetGroups = Math.max(1, count / 2);
      }
    }
    resultsFrom = firstGroup;
    resultsTo = firstGroup + count;
    plan.metrics().kernelTime().add(System.nanoTime() - started);
    plan.metrics().batches().add(1);
  }

  @Override
  protected void release() {
    super.release();
    if (sorted != null) {
      sorted.close();
    }
  }
}
