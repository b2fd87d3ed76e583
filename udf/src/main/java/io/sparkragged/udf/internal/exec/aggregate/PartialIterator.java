package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.batch.BatchSource;
import io.sparkragged.udf.internal.exec.expression.NamedAccumulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * The map side: reduces batches into groups, and hands these on early when memory runs out.
 *
 * <p>An aggregate that keeps its rows, as a sequence does, reduces only the keys that have many.
 * The rows of the other keys go on as they are, in one block for each reducer, so that Spark's cost
 * for a shuffled row is paid once for each block.
 */
final class PartialIterator extends AggregateIterator {
  /** Batches for blocks are larger than others, since each is cut into one for every reducer. */
  private static final int BLOCK_BATCH_FACTOR = 32;

  private static final long BLOCK_BATCH_BYTES = 4L << 20;

  /** A state costs the shuffle several times as much for each row as a block does. */
  private static final int HOT_FACTOR = 4;

  private final BatchSource source;
  private final int maxRows;
  private final BatchGrouper grouper;
  private final @Nullable RowRouter router;
  private final Column[] batch;
  private int nextReducer = Integer.MAX_VALUE;

  PartialIterator(
      AggregateTask plan,
      List<Expression> columns,
      int reducers,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition) {
    super(plan);
    grouper = new BatchGrouper(plan);
    List<Expression> loaded = new ArrayList<>(plan.keys());
    loaded.addAll(columns);
    batch = new Column[loaded.size()];
    long rowsKept =
        Arrays.stream(groups.accumulators).mapToInt(NamedAccumulator::rowsKept).max().orElse(0);
    router = reducers == 0 ? null : new RowRouter(plan.keys(), reducers, HOT_FACTOR * rowsKept);
    long maxBytes = plan.limits().inputBytes();
    long rows = plan.limits().rows();
    if (router != null) {
      loaded.addAll(router.hashes.inputs());
      maxBytes = Math.min(plan.limits().bytes(), BLOCK_BATCH_BYTES);
      rows *= BLOCK_BATCH_FACTOR;
    }
    maxRows = (int) Math.min(Integer.MAX_VALUE, rows);
    source =
        BatchSource.of(
            input,
            columnar,
            new BatchSource.Plan(loaded, List.of(), maxBytes),
            partition,
            workspace);
  }

  @Override
  Progress fill() {
    while (load()) {
      long started = System.nanoTime();
      if (router == null) {
        grouper.addAll(batch, groups);
      } else {
        route(router);
      }
      plan.metrics().kernelTime().add(System.nanoTime() - started);
      plan.metrics().batches().add(1);
      if (!hasRoom()) {
        plan.spills().add(1);
        return Progress.FULL;
      } else if (hasBlock()) {
        return Progress.PAUSED;
      }
    }
    return Progress.DONE;
  }

  @Override
  InternalRow row(int group) {
    return partialRows.ofGroup(groups, group);
  }

  @Override
  boolean hasBlock() {
    return router != null && nextReducer < router.hot();
  }

  @Override
  InternalRow takeBlock() {
    RowRouter routes = Objects.requireNonNull(router);
    InternalRow block = partialRows.ofBlock(batch, routes.rows, nextReducer);
    moveToBlock(routes, nextReducer + 1);
    return block;
  }

  private boolean load() {
    task.killTaskIfInterrupted();
    if (source.loadAcrossBatches(maxRows) == 0) {
      return false;
    }
    Arrays.setAll(batch, i -> new Column(source.vector(i)));
    return true;
  }

  private void route(RowRouter routes) {
    routes.route(routes.hashes.of(batch, source), batch[0].size());
    int hot = routes.hot();
    if (!routes.rows.isEmpty(hot)) {
      grouper.add(batch, routes.rows.rows(), routes.rows.start(hot), routes.rows.end(hot), groups);
    }
    moveToBlock(routes, 0);
  }

  private void moveToBlock(RowRouter routes, int reducer) {
    while (reducer < routes.hot() && routes.rows.isEmpty(reducer)) {
      reducer++;
    }
    nextReducer = reducer;
  }
}
