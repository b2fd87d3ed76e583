package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CollectionGenerator;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Generator;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;

/** Batches the calls that {@code explode}, {@code posexplode} or {@code inline} takes apart. */
public final class GeneratorStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    if (!(plan instanceof Generate generate)
        || !(generate.generator() instanceof CollectionGenerator)) {
      return Scala.seq(List.of());
    }
    BatchedProjection.Fields below = new BatchedProjection.Fields();
    Expression generator =
        ((Expression) generate.generator())
            .mapChildren(argument -> BatchedProjection.detachCalls(argument, below));
    if (below.aliases.isEmpty() || !Settings.vectorized()) {
      return Scala.seq(List.of());
    }
    List<Expression> read = new ArrayList<>(Scala.list(generate.requiredChildOutput()));
    read.add(generator);
    return Scala.seq(
        List.of(
            new GenerateExec(
                (Generator) generator,
                generate.requiredChildOutput(),
                generate.outer(),
                generate.qualifiedGeneratorOutput(),
                Planner.plan(below.over(generate.child(), read), generate.child()))));
  }
}
