package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.udf.internal.exec.expression.NamedAccumulator;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Some groups with the running state of each aggregate. */
final class Groups {
  final KeyTable keys;
  final NumberKeys numberKeys = new NumberKeys();
  final NamedAccumulator[] accumulators;

  Groups(AggregateTask plan) {
    keys = new KeyTable(plan.keys().size());
    accumulators =
        plan.aggregates().stream()
            .map(
                each ->
                    new NamedAccumulator(
                        each.call(), group -> KeyText.remark(plan.keys(), keys.key(group))))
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

  /** Returns a key's group, which is new if the key is. */
  int groupOf(UnsafeRow key) {
    int group = keys.groupOf(key);
    ensureGroups();
    return group;
  }

  long bytes() {
    long bytes = keys.bytes() + numberKeys.bytes();
    for (NamedAccumulator accumulator : accumulators) {
      bytes += accumulator.bytes();
    }
    return bytes;
  }
}
