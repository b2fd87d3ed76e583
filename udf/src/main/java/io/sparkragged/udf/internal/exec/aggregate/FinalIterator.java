package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.BlockReader;
import io.sparkragged.udf.internal.exec.spill.SpillFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The reduce side: merges partial rows in memory, and if that runs out, a range of keys at a time.
 */
final class FinalIterator extends AggregateIterator {
  private final scala.collection.Iterator<InternalRow> input;
  private final List<AggregateTask.Result> outputs;
  private final int keyCount;
  private final BlockReader blocks;
  private final BatchGrouper grouper;
  private final UnsafeProjection toOutputWithoutResults;
  private final Storage[] targets;
  private final ValueWriter[] writers;
  private final Column[] results;
  private final RowBuffer buffer = new RowBuffer();
  private final UnsafeRow output;
  private final HashRanges overflow;
  private int targetGroups;
  private int resultsFrom;
  private int resultsTo;

  FinalIterator(
      AggregateTask plan,
      List<AggregateTask.Result> outputs,
      scala.collection.Iterator<InternalRow> input) {
    super(plan);
    this.input = input;
    this.outputs = outputs;
    keyCount = plan.keys().size();
    blocks = new BlockReader(workspace.newStorages(plan.batchTypes()));
    grouper = new BatchGrouper(plan);
    overflow = new HashRanges(task, partialRows);
    List<DataType> types =
        plan.aggregates().stream().map(each -> each.call().resultType()).toList();
    targets = workspace.newStorages(types);
    writers =
        outputs.stream()
            .map(each -> ValueWriter.create(typeOf(each, types.get(each.aggregate()))))
            .toArray(ValueWriter[]::new);
    results = new Column[outputs.size()];
    List<Expression> fields = new ArrayList<>(plan.keyFields());
    outputs.forEach(each -> fields.add(new Literal(null, DataTypes.LongType)));
    toOutputWithoutResults = UnsafeProjection.create(Scala.<Expression>seq(fields));
    output = new UnsafeRow(fields.size());
    targetGroups = plan.limits().rows();
  }

  @Override
  Progress fill() {
    merge(() -> input.hasNext() ? (UnsafeRow) input.next() : null);
    while (groups.size() == 0 && overflow.hasNext()) {
      SpillFile range = overflow.next();
      merge(() -> range.readRow(plan.partialFields()));
    }
    return overflow.hasNext() ? Progress.FULL : Progress.DONE;
  }

  private void merge(Supplier<@Nullable UnsafeRow> rows) {

    for (UnsafeRow row = rows.get(); row != null; row = rows.get()) {
      if (row.isNullAt(plan.blockField())) {
        partialRows.mergeStates(row, groups);
      } else {
        grouper.addAll(blocks.read(row.getBinary(plan.blockField())), groups);
      }
      // Spilling cannot make a single group smaller.
      if (!hasRoom() && groups.size() > 1 && memory.isWorthSpilling() && overflow.canSplit()) {
        split(rows);
        return;
      }
    }
  }

  private void split(Supplier<@Nullable UnsafeRow> rows) {
    recordPeakMemory();
    plan.spills().add(1);
    overflow.beginSplit(groups);
    dropGroups();
    for (UnsafeRow row = rows.get(); row != null; row = rows.get()) {
      if (row.isNullAt(plan.blockField())) {
        overflow.addStates(row);
      } else {
        overflow.addBatch(blocks.read(row.getBinary(plan.blockField())));
      }
    }
    overflow.endSplit();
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
    long maxBytes = plan.limits().inputBytes();
    Column[] wholes = new Column[targets.length];
    for (int i = 0; i < wholes.length; ) {
      try {
        wholes[i] = groups.accumulators[i].results(firstGroup, count, maxBytes, targets[i]);
        i++;
      } catch (BatchTooLargeException e) {
        count = e.rowsThatFit();
        targetGroups = Math.max(1, count / 2);
      }
    }
    for (int i = 0; i < results.length; i++) {
      Column whole = wholes[outputs.get(i).aggregate()];
      int field = outputs.get(i).field();
      results[i] = field == AggregateTask.Result.WHOLE ? whole : whole.listsOfField(field);
    }
    resultsFrom = firstGroup;
    resultsTo = firstGroup + count;
    plan.metrics().kernelTime().add(System.nanoTime() - started);
    plan.metrics().batches().add(1);
  }

  private static DataType typeOf(AggregateTask.Result result, DataType whole) {
    if (result.field() == AggregateTask.Result.WHOLE) {
      return whole;
    }
    StructType elements = (StructType) ((ArrayType) whole).elementType();
    return DataTypes.createArrayType(elements.fields()[result.field()].dataType());
  }

  @Override
  protected void release() {
    super.release();
    overflow.close();
  }
}
