package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.FilterIterator;
import io.sparkragged.udf.internal.exec.batch.SelectedRows;
import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;

/** Narrows the selection of a scan's rows to those that meet a condition. */
public final class RaggedFilterExec extends SelectingExec {
  private static final long serialVersionUID = 1L;

  private final Expression condition;
  private transient @Nullable SQLMetric keptRows;

  public RaggedFilterExec(Expression condition, SparkPlan child) {
    super(child);
    this.condition = condition;
  }

  /**
   * Returns null for a random condition with several parts, since the order in which Spark tests
   * them decides which rows get which random numbers.
   */
  static @Nullable SparkPlan over(SparkPlan source, Expression condition) {
    return condition.deterministic() || !(condition instanceof And)
        ? new RaggedFilterExec(condition, source)
        : null;
  }

  @Override
  RDD<SelectedRows> select(RDD<SelectedRows> input) {
    Expression bound = bind(List.of(inSparksOrder(condition))).get(0);
    SQLMetric kept = keptRows();
    return Rdds.mapPartitions(
        input,
        SelectedRows.class,
        (partition, batches) -> new FilterIterator(batches, bound, partition, kept));
  }

  @Override
  SparkPlan onRows(SparkPlan rows) {
    return new FilterExec(condition, rows);
  }

  /** Spark's filter tests a column for NULL before it uses it, and stops at a NULL condition. */
  private static Expression inSparksOrder(Expression condition) {
    return conjuncts(condition)
        .sorted(
            Comparator.comparing(
                part -> !(part instanceof IsNotNull test && test.child() instanceof Attribute)))
        .reduce((first, second) -> new ShortCircuit(first, ShortCircuit.Operator.THEN, second))
        .orElseThrow();
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And both
        ? Stream.concat(conjuncts(both.left()), conjuncts(both.right()))
        : Stream.of(condition);
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(Map.of("numOutputRows", keptRows()));
  }

  @Override
  protected List<Object> fields() {
    return List.of(condition, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedFilterExec(condition, newChild);
  }

  private synchronized SQLMetric keptRows() {
    if (keptRows == null) {
      keptRows = SQLMetrics.createMetric(sparkContext(), "number of output rows");
    }
    return keptRows;
  }
}
