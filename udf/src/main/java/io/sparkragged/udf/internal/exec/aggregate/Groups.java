package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.udf.internal.exec.expression.NamedAccumulator;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * Some groups with the running state of each aggregate.
 *
 * <p>A <em>partial row</em> holds a group's key fields and then each aggregate's state as binary.
 */
final class Groups {
  final KeyTable keys;
  final NamedAccumulator[] accumulators;

  Groups(AggregateTask plan) {
    keys = new KeyTable(plan.keys().size());
    accumulators =
        plan.aggregates().stream()
            .map(
                each ->
                    new NamedAccumulator(
                        each, group -> KeyText.remark(plan.keys(), keys.key(group))))
            .toArray(NamedAccumulator[]::new);
    if (plan.keys().isEmpty()) {
      // Without GROUP BY there is a result even for no rows.
      keys.groupOf(new RowBuffer().point(new UnsafeRow(0), 0, 0));
      ensureGroups();
    }
  }

  int size() {
    return keys.size();
  }

  void ensureGroups() {
    for (NamedAccumulator accumulator : accumulators) {
      accumulator.ensureGroups(keys.size());
    }
  }

  /** Merges the states that a row holds from the field {@code firstState} on. */
  void merge(UnsafeRow key, InternalRow states, int firstState) {
    int group = keys.groupOf(key);
    ensureGroups();
    for (int i = 0; i < accumulators.length; i++) {
      accumulators[i].merge(group, states.getBinary(firstState + i));
    }
  }

  InternalRow states(int group) {
    Object[] states = new Object[accumulators.length];
    Arrays.setAll(states, i -> accumulators[i].state(group));
    return new GenericInternalRow(states);
  }

  long bytes() {
    long bytes = keys.bytes();
    for (NamedAccumulator accumulator : accumulators) {
      bytes += accumulator.bytes();
    }
    return bytes;
  }
}
