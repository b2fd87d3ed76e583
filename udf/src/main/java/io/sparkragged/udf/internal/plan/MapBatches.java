package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.udf.internal.exec.RaggedMapBatchesExec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.StructType;

/** The logical form of {@link RaggedMapBatchesExec}. Its kernel takes all columns of the child. */
public final class MapBatches extends JavaUnaryNode {
  private final PartitionKernel.Factory kernels;
  private final scala.collection.immutable.List<Attribute> output;

  public MapBatches(
      PartitionKernel.Factory kernels, scala.collection.Seq<Attribute> output, LogicalPlan child) {
    super(child);
    this.kernels = kernels;
    this.output = output.toList();
  }

  /**
   * Puts a projection on top, since a self-join gets new column ids only from Spark's own nodes.
   * The names below it differ, or the optimizer would remove it.
   */
  public static LogicalPlan of(
      PartitionKernel.Factory kernels, StructType result, LogicalPlan child) {
    List<Attribute> output = new ArrayList<>();
    List<NamedExpression> named = new ArrayList<>();
    for (Attribute column : Scala.<Attribute>list(DataTypeUtils.toAttributes(result))) {
      Attribute made = column.withName("_" + column.name());
      output.add(made);
      named.add(Expressions.alias(made, column.name()));
    }
    return Expressions.select(named, new MapBatches(kernels, Scala.seq(output), child));
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet references() {
    return child.outputSet();
  }

  @Override
  List<Object> fields() {
    return List.of(kernels, output, child);
  }

  @Override
  LogicalPlan withChild(LogicalPlan newChild) {
    return new MapBatches(kernels, output, newChild);
  }

  /** Plans it over a scan that gives batches, where there is one. */
  public static final class Strategy extends SparkStrategy {
    @Override
    public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
      if (!(plan instanceof MapBatches map)) {
        return Scala.seq(List.of());
      }
      List<NamedExpression> inputs = Scala.list(map.child.output());
      LogicalPlan source = map.child;
      // A projection between it and a scan would copy every list an element at a time.
      if (source instanceof Project project
          && project.projectList().forall(field -> isPlain((Expression) field))) {
        inputs = Scala.list(project.projectList());
        source = project.child();
      }
      List<NamedExpression> read = Expressions.columnsRead(Scala.list(source.output()), inputs);
      SparkPlan input = Planner.plan(Expressions.select(read, source), source);
      return Scala.seq(
          List.of(new RaggedMapBatchesExec(map.kernels, Scala.seq(inputs), map.output, input)));
    }

    private static boolean isPlain(Expression field) {
      return field.deterministic()
          && !Expressions.hasCall(field)
          && !SubqueryExpression.hasSubquery(field);
    }
  }
}
