package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.FilterIterator;
import io.sparkragged.udf.internal.exec.batch.SelectedRows;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.jspecify.annotations.Nullable;

/**
 * A filter between a columnar scan and one of our operators. It hands on the scan's vectors with a
 * selection of their rows, where Spark's filter would turn them into rows.
 */
public final class RaggedFilterExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final Expression condition;
  private transient @Nullable SQLMetric keptRows;

  public RaggedFilterExec(Expression condition, SparkPlan child) {
    super(child);
    this.condition = condition;
  }

  /** Returns this operator for a filter that it can stand in for, or else null. */
  static @Nullable RaggedFilterExec replacing(FilterExec filter) {
    return filter.child() instanceof ColumnarToRowExec conversion
            && conversion.child().children().isEmpty()
            && filter.condition().deterministic()
            && filter.subqueries().isEmpty()
            && !filter.condition().exists(part -> part instanceof RaggedCall)
        ? new RaggedFilterExec(filter.condition(), conversion.child())
        : null;
  }

  RDD<SelectedRows> executeSelected() {
    Expression bound = bind(List.of(inSparksOrder(condition))).get(0);
    SQLMetric kept = keptRows();
    return Rdds.mapPartitions(
        child().executeColumnar(),
        SelectedRows.class,
        (partition, batches) -> new FilterIterator(batches, bound, partition, kept));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new FilterExec(condition, new ColumnarToRowExec(child())).execute();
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
  public scala.collection.immutable.List<Attribute> output() {
    return new FilterExec(condition, child()).output().toList();
  }

  @Override
  public Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child().outputOrdering().toList();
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
