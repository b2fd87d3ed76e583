package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.RaggedGenerateExec;
import io.sparkragged.udf.internal.exec.RaggedProjectExec;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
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
    List<Attribute> carried = Scala.list(generate.requiredChildOutput());
    List<Expression> read = new ArrayList<>(carried);
    read.add(generator);
    SparkPlan lists = Planner.plan(below.over(generate.child(), read), generate.child());
    if (lists instanceof RaggedProjectExec project
        && !generate.outer()
        && !generate.generatorOutput().isEmpty()
        && project.projectList().count(Alias.class::isInstance) == 1
        && project.projectList().last() instanceof Alias list
        && list.toAttribute().equals(generator.children().head())
        && carried.equals(Scala.list(project.output()).subList(0, project.output().size() - 1))) {
      Expression whole = generator.mapChildren(argument -> list.child());
      if (RaggedGenerateExec.supports(whole)) {
        return Scala.seq(
            List.of(
                new RaggedGenerateExec(
                    whole,
                    generate.requiredChildOutput(),
                    generate.qualifiedGeneratorOutput(),
                    project.child())));
      }
    }
    return Scala.seq(
        List.of(
            new GenerateExec(
                (Generator) generator,
                generate.requiredChildOutput(),
                generate.outer(),
                generate.qualifiedGeneratorOutput(),
                lists)));
  }
}
