package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.batch.ProjectionIterator;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ExplainUtils;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * A projection that runs the fields which are calls on Arrow batches, together with the calls that
 * are their arguments. Its input may be columns or rows, and its output is rows.
 */
public final class RaggedProjectExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final scala.collection.immutable.List<NamedExpression> projectList;

  public RaggedProjectExec(scala.collection.Seq<NamedExpression> projectList, SparkPlan child) {
    super(child);
    this.projectList = projectList.toList();
  }

  public scala.collection.immutable.List<NamedExpression> projectList() {
    return projectList;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Expression> fields =
        bind(Scala.list(projectList).stream().map(Expression.class::cast).toList());
    BatchLimits limits = BatchLimits.fromSettings();
    OperatorMetrics metrics = operatorMetrics();
    boolean direct =
        fields.stream()
            .noneMatch(
                field ->
                    field.exists(
                        part ->
                            part instanceof RaggedCall call && !call.function().hasDirectPath()));
    return mapInput(
        (partition, input, columnar) ->
            direct && !columnar
                ? projectRows(fields, input, partition, metrics)
                : new ProjectionIterator(fields, input, columnar, partition, limits, metrics));
  }

  private static scala.collection.Iterator<InternalRow> projectRows(
      List<Expression> fields,
      scala.collection.Iterator<?> rows,
      int partition,
      OperatorMetrics metrics) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.<Expression>seq(fields));
    projection.initialize(partition);
    return rows.map(
        row -> {
          metrics.rows().add(1);
          return projection.apply((InternalRow) row);
        });
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return asPlainProjection().output().toList();
  }

  @Override
  public Partitioning outputPartitioning() {
    return asPlainProjection().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return asPlainProjection().outputOrdering().toList();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(operatorMetrics().byName());
  }

  @Override
  public String verboseStringWithOperatorId() {
    return formattedNodeName()
        + "\n"
        + ExplainUtils.generateFieldString("Output", projectList)
        + "\n"
        + ExplainUtils.generateFieldString("Input", child().output())
        + "\n";
  }

  @Override
  protected List<Object> fields() {
    return List.of(projectList, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedProjectExec(projectList, newChild);
  }

  private ProjectExec asPlainProjection() {
    return new ProjectExec(projectList, child());
  }
}
