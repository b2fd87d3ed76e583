package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.batch.SelectedRows;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What the Scala compiler would generate for a physical operator with one child, and the way that
 * batch operators get at a scan's vectors.
 */
public abstract class JavaUnaryExec extends SparkPlan implements UnaryExecNode {
  private static final long serialVersionUID = 1L;

  private final SparkPlan child;
  private transient @Nullable OperatorMetrics operatorMetrics;
  private transient @Nullable SQLMetric spills;

  /** Computes one partition from its {@link SelectedRows} or {@code InternalRow}s. */
  protected interface PartitionFunction extends Serializable {
    scala.collection.Iterator<InternalRow> apply(
        int partition, scala.collection.Iterator<?> input, boolean columnar);
  }

  protected JavaUnaryExec(SparkPlan child) {
    this.child = child;
  }

  /** Returns the arguments of the one public constructor, in order. */
  protected abstract List<Object> fields();

  protected abstract SparkPlan withChild(SparkPlan newChild);

  @Override
  public final SparkPlan child() {
    return child;
  }

  @Override
  public final scala.collection.immutable.List<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  // Scala 2.12 and 2.13 mean different types by IndexedSeq. Each build overrides one of these two.
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }

  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }

  /**
   * Declines the conversion to rows that Spark puts under every operator that gives rows. A {@code
   * ColumnarRule} could do that too, but cannot be added to a running SparkSession.
   */
  @Override
  public final SparkPlan withNewChildInternal(SparkPlan newChild) {
    SparkPlan below =
        newChild instanceof ProjectExec project
                && project.projectList().forall(field -> field instanceof Attribute)
            ? project.child()
            : newChild;
    if (below instanceof ColumnarToRowExec conversion) {
      return withChild(conversion.child());
    }
    SparkPlan selecting = SelectingExec.replacing(below);
    return withChild(selecting == null ? newChild : selecting);
  }

  protected final RDD<InternalRow> mapInput(PartitionFunction function) {
    // An operator that can give both was planned for rows. A union then keeps the partitioning that
    // it claims only as rows, up to Spark 4.1.2.
    boolean columnar =
        child instanceof SelectingExec
            || (child.supportsColumnar()
                && (child.children().isEmpty() || !child.supportsRowBased()));
    RDD<?> input = columnar ? SelectingExec.selectedRowsOf(child) : inputRows();
    return mapPartitions(input, function, columnar);
  }

  /** Hands over rows even where the child gives batches, as Comet's shuffle does. */
  protected final RDD<InternalRow> mapRows(PartitionFunction function) {
    SparkPlan rows = child.supportsRowBased() ? child : new ColumnarToRowExec(child);
    return mapPartitions(rows.execute(), function, false);
  }

  /** Computes one partition that has no input. */
  protected final RDD<InternalRow> mapNoRows(PartitionFunction function) {
    return mapPartitions(
        sparkContext()
            .parallelize(Scala.<InternalRow>seq(List.of()), 1, Scala.classTag(InternalRow.class)),
        function,
        false);
  }

  /** An RDD's scan copies even an UnsafeRow, which takes as long as the quickest functions. */
  private RDD<InternalRow> inputRows() {
    SparkPlan source = child instanceof WholeStageCodegenExec fused ? fused.child() : child;
    if (!(source instanceof RDDScanExec scan)) {
      return child.execute();
    }
    SQLMetric rows = scan.longMetric("numOutputRows");
    StructType schema = scan.schema();
    return Rdds.mapPartitions(
        scan.rdd(),
        InternalRow.class,
        (partition, input) -> {
          UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
          return input.map(
              row -> {
                rows.add(1);
                return row instanceof UnsafeRow unsafe ? unsafe : toUnsafe.apply(row);
              });
        });
  }

  protected final synchronized OperatorMetrics operatorMetrics() {
    if (operatorMetrics == null) {
      operatorMetrics = OperatorMetrics.create(sparkContext());
    }
    return operatorMetrics;
  }

  final synchronized SQLMetric spills() {
    if (spills == null) {
      spills = SQLMetrics.createMetric(sparkContext(), "times memory ran out");
    }
    return spills;
  }

  final scala.collection.immutable.Map<String, SQLMetric> metricsWithSpills() {
    Map<String, SQLMetric> metrics = new HashMap<>(operatorMetrics().byName());
    metrics.put("numSpills", spills());
    return Scala.map(metrics);
  }

  /** Asks Spark's window operator, since the class's constructor differs between releases. */
  final Distribution clusteredBy(List<Expression> columns) {
    return new WindowExec(Scala.seq(List.of()), Scala.seq(columns), Scala.seq(List.of()), child)
        .requiredChildDistribution()
        .head();
  }

  /** Binds expressions to the child's columns. */
  protected final List<Expression> bind(List<? extends Expression> expressions) {
    org.apache.spark.sql.catalyst.expressions.package$ implicits =
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$;
    return expressions.stream()
        .map(expression -> expression instanceof Alias alias ? alias.child() : expression)
        .map(
            expression ->
                BindReferences.<Expression>bindReference(
                    expression, implicits.AttributeSeq(child.output()), false))
        .toList();
  }

  private static <T> RDD<InternalRow> mapPartitions(
      RDD<T> input, PartitionFunction function, boolean columnar) {
    return Rdds.mapPartitions(
        input, InternalRow.class, (partition, items) -> function.apply(partition, items, columnar));
  }

  @Override
  public int productArity() {
    return fields().size();
  }

  @Override
  public Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JavaUnaryExec that && canEqual(that) && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  /** Spark 3.5's {@code UnaryExecNode} calls the overridden method through this name. */
  public String org$apache$spark$sql$execution$UnaryExecNode$$super$formattedNodeName() {
    return super.formattedNodeName();
  }
}
