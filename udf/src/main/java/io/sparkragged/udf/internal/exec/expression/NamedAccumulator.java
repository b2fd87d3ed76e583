package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A {@link GroupedAccumulator} whose errors are in the words of SQL. */
public final class NamedAccumulator {
  private final ResolvedCall aggregate;
  private final GroupedAccumulator accumulator;
  private final IntFunction<String> remarkOnGroup;

  /** Takes what to put at the end of the message when a group fails. */
  public NamedAccumulator(ResolvedCall aggregate, IntFunction<String> remarkOnGroup) {
    this.aggregate = aggregate;
    this.remarkOnGroup = remarkOnGroup;
    accumulator = aggregate.aggregate().accumulators().get();
  }

  public void ensureGroups(int count) {
    accumulator.ensureGroups(count);
  }

  public void add(Column[] inputs, int[] groups) {
    try {
      accumulator.add(inputs, groups);
    } catch (RaggedException e) {
      throw named(e, groups[e.row()]);
    }
  }

  public byte[] state(int group) {
    try {
      return accumulator.state(group);
    } catch (BadRow e) {
      throw named(e, group);
    }
  }

  public void forEachPiece(int group, Consumer<byte[]> action) {
    try {
      accumulator.forEachPiece(group, action);
    } catch (BadRow e) {
      throw named(e, group);
    }
  }

  public int rowsKept() {
    return accumulator.rowsKept();
  }

  public void merge(int group, byte[] state) {
    try {
      accumulator.merge(group, state);
    } catch (BadRow e) {
      throw named(e, group);
    }
  }

  /** Writes the results of {@code count} groups to {@code target}. */
  public Column results(int firstGroup, int count, long maxBytes, Storage target) {
    Batch batch =
        new Batch(
            target.vector().getAllocator(),
            target,
            aggregate.maxRowElements(),
            maxBytes,
            Selection.ALL,
            count);
    try {
      return new Column(accumulator.results(firstGroup, batch));
    } catch (RaggedException e) {
      throw named(e, firstGroup + e.row());
    }
  }

  public long bytes() {
    return accumulator.bytes();
  }

  private RaggedException named(RuntimeException error, int group) {
    return aggregate.error(error.getMessage() + remarkOnGroup.apply(group), 0);
  }
}
