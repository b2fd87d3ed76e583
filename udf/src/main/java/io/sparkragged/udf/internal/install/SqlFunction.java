package io.sparkragged.udf.internal.install;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;

/** One SQL name: a function or its {@code try_} twin, with what {@code DESCRIBE FUNCTION} shows. */
record SqlFunction(UnboundFunction definition, String name) {
  private static final String CLASS_NAME = RaggedCall.class.getName();

  static List<SqlFunction> of(List<UnboundFunction> definitions) {
    return definitions.stream()
        .flatMap(
            definition ->
                definition.sqlNames().stream().map(name -> new SqlFunction(definition, name)))
        .toList();
  }

  static boolean isOurs(ExpressionInfo info) {
    return CLASS_NAME.equals(info.getClassName());
  }

  Expression resolve(List<Expression> arguments) {
    return new CallResolver(definition, name).resolve(arguments);
  }

  /** Spark's own error for an unknown function, with the step to take. */
  AnalysisException notTurnedOn() {
    return new AnalysisException(
        "UNRESOLVED_ROUTINE",
        Scala.map(
            Map.of(
                "routineName",
                "`" + name + "`",
                "searchPath",
                "of this session, in which spark-ragged is not on; call Ragged.register(spark)")));
  }

  ExpressionInfo userInfo() {
    return new ExpressionInfo(
        "io.sparkragged.udf.ArrowUdf", null, name, usage(), "", "", "", "", "", "", "java_udf");
  }

  private String usage() {
    return definition.signature(name) + " - " + definition.summary(name);
  }

  ExpressionInfo info() {
    StringBuilder examples = new StringBuilder("\n    Examples:\n");
    for (UnboundFunction.Example example : definition.examples()) {
      String query = example.query().replace(definition.name() + "(", name + "(");
      examples
          .append("      > SELECT ")
          .append(query)
          .append(";\n       ")
          .append(example.result())
          .append('\n');
    }
    return new ExpressionInfo(
        CLASS_NAME,
        null,
        name,
        usage(),
        "\n" + definition.description().indent(4),
        examples.toString(),
        "",
        definition.isAggregate() ? "agg_funcs" : "array_funcs",
        "",
        "",
        "java_udf");
  }
}
