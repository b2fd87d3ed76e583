package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.SelectedRows;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * A step between a columnar scan and one of our operators. It hands on the scan's vectors with a
 * selection of their rows, where Spark's own operator would turn them into rows.
 */
public abstract class SelectingExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  SelectingExec(SparkPlan child) {
    super(child);
  }

  /**
   * Returns a scan, with any such steps above it, that gives the plan's rows and at least its
   * columns; or else null.
   */
  static @Nullable SparkPlan replacing(SparkPlan plan) {
    if (plan instanceof ColumnarToRowExec conversion) {
      return conversion.child().children().isEmpty() ? conversion.child() : null;
    } else if (!(plan instanceof FilterExec || plan instanceof ProjectExec)
        || !plan.subqueries().isEmpty()
        || plan.expressions().exists(each -> each.exists(part -> part instanceof RaggedCall))) {
      return null;
    }
    SparkPlan source = replacing(plan.children().head());
    if (source == null) {
      return null;
    }
    return plan instanceof FilterExec filter
        ? RaggedFilterExec.over(source, filter.condition())
        : RaggedNumberExec.over(source, Scala.list(((ProjectExec) plan).projectList()));
  }

  /** Runs a columnar operator, or one of these. */
  static RDD<SelectedRows> selectedRowsOf(SparkPlan plan) {
    return plan instanceof SelectingExec selecting
        ? selecting.select(selectedRowsOf(selecting.child()))
        : Rdds.mapPartitions(
            plan.executeColumnar(),
            SelectedRows.class,
            (partition, batches) -> batches.map(SelectedRows::new));
  }

  abstract RDD<SelectedRows> select(RDD<SelectedRows> input);

  /** Returns Spark's operator for this step. */
  abstract SparkPlan onRows(SparkPlan rows);

  @Override
  public final RDD<InternalRow> doExecute() {
    return onRows(child() instanceof SelectingExec ? child() : new ColumnarToRowExec(child()))
        .execute();
  }

  @Override
  public final scala.collection.immutable.List<Attribute> output() {
    return onRows(child()).output().toList();
  }

  @Override
  public final Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public final scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child().outputOrdering().toList();
  }
}
