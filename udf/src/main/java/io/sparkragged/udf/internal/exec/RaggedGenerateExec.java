package io.sparkragged.udf.internal.exec;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.GeneratorIterator;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Inline;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PosExplode;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/**
 * {@code explode}, {@code posexplode} or {@code inline} of a call. Spark's operator would need the
 * list as a row first, and would then hold a copy of each of its output rows.
 */
public final class RaggedGenerateExec extends JavaUnaryExec {
  private static final long serialVersionUID = 1L;

  private final Expression generator;
  private final scala.collection.immutable.List<Attribute> carried;
  private final scala.collection.immutable.List<Attribute> generated;

  public RaggedGenerateExec(
      Expression generator,
      scala.collection.Seq<Attribute> carried,
      scala.collection.Seq<Attribute> generated,
      SparkPlan child) {
    super(child);
    this.generator = generator;
    this.carried = carried.toList();
    this.generated = generated.toList();
  }

  /** Entries that hold no list are left to Spark, whose generated code loops over them faster. */
  public static boolean supports(Expression generator) {
    return (generator instanceof Explode
            || generator instanceof PosExplode
            || generator instanceof Inline)
        && generator.children().head() instanceof RaggedCall call
        && call.dataType() instanceof ArrayType lists
        && lists.elementType().existsRecursively(part -> part instanceof ArrayType);
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Expression> unbound = new ArrayList<>(Scala.<Attribute>list(carried));
    unbound.add(generator.children().head());
    unbound.addAll(
        Collections.nCopies(generated.size() - 1, new Literal(null, DataTypes.LongType)));
    List<Expression> fields = bind(unbound);
    boolean positioned = generator instanceof PosExplode;
    GeneratorIterator.Shape shape =
        new GeneratorIterator.Shape(
            positioned,
            generator instanceof Inline,
            Scala.<Attribute>list(generated).stream()
                .skip(positioned ? 1 : 0)
                .map(Attribute::dataType)
                .toList());
    BatchLimits limits = BatchLimits.fromSettings();
    OperatorMetrics metrics = operatorMetrics();
    return mapInput(
        (partition, input, columnar) ->
            new GeneratorIterator(fields, shape, input, columnar, partition, limits, metrics));
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    List<Attribute> output = Scala.list(carried);
    output.addAll(Scala.list(generated));
    return Scala.seq(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.<Attribute>list(generated)));
  }

  @Override
  public Partitioning outputPartitioning() {
    return child().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(operatorMetrics().byName());
  }

  @Override
  protected List<Object> fields() {
    return List.of(generator, carried, generated, child());
  }

  @Override
  protected SparkPlan withChild(SparkPlan newChild) {
    return new RaggedGenerateExec(generator, carried, generated, newChild);
  }
}
