package io.sparkragged.udf.internal.install;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.ExactCast;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;

/** Turns a call in a query into an expression, or into an error at analysis. */
final class CallResolver {
  private final UnboundFunction definition;
  private final String sqlName;
  private final boolean nullOnError;

  CallResolver(UnboundFunction definition, String sqlName) {
    this.definition = definition;
    this.sqlName = sqlName;
    nullOnError = !sqlName.equals(definition.name());
  }

  Expression resolve(List<Expression> given) {
    try {
      List<Parameter> parameters = definition.parameters();
      Arguments arguments = new Arguments(sqlName, nullOnError, parameters, inOrder(given));
      BoundFunction function = definition.binder().bind(arguments);
      List<Expression> children = new ArrayList<>(arguments.expressions());
      arguments
          .conversions()
          .forEach(
              (i, conversion) -> children.set(i, convert(sqlName, children.get(i), conversion)));
      List<Integer> inputs = arguments.inputs();
      List<Integer> boxed =
          inputs.stream()
              .filter(
                  i ->
                      (children.get(i) instanceof ExactCast cast && cast.isBoxed())
                          || (nullOnError && arguments.conversions().containsKey(i)))
              .map(inputs::indexOf)
              .toList();
      List<DataType> types = children.stream().map(Expression::dataType).toList();
      ResolvedCall call =
          new ResolvedCall(
              sqlName, function, types, inputs, boxed, nullOnError, Settings.maxRowElements());
      return function instanceof BoundFunction.Aggregate
          ? RaggedAggregate.of(call, children)
          : new RaggedCall(call, Scala.seq(children));
    } catch (WrongCall e) {
      String call = given.stream().map(CallResolver::describe).collect(Collectors.joining(", "));
      Map<String, String> message =
          Map.of(
              "sqlExpr", "\"" + sqlName + "(" + call + ")\"",
              "msg", sqlName + ": " + e.getMessage(),
              "hint", "");
      throw Scala.throwUnchecked(
          new AnalysisException(
              "DATATYPE_MISMATCH.TYPE_CHECK_FAILURE_WITH_HINT", Scala.map(message)));
    }
  }

  /** Returns the call that converts a value, whose errors start with the name of its user. */
  static Expression convert(String user, Expression value, ArgumentConversion conversion) {
    ResolvedCall call =
        new ResolvedCall(
            user,
            conversion.bound(),
            List.of(value.dataType()),
            List.of(0),
            List.of(),
            conversion.boxed(),
            Settings.maxRowElements());
    return new RaggedCall(call, Scala.seq(List.of(value)));
  }

  /** Puts named arguments in their places, and defaults into gaps and for the kernel's inputs. */
  private List<Expression> inOrder(List<Expression> given) {
    List<Parameter> parameters = definition.parameters();
    if (given.size() > parameters.size()) {
      throw wrongArguments(
          "it takes at most " + parameters.size() + " arguments, not " + given.size());
    }
    TreeMap<Integer, Expression> placed = new TreeMap<>();
    boolean sawName = false;
    for (Expression argument : given) {
      if (argument instanceof NamedArgumentExpression named) {
        sawName = true;
        if (placed.put(position(named.key()), named.value()) != null) {
          throw wrongArguments(named.key() + " is given twice");
        }
      } else if (sawName) {
        throw wrongArguments("an argument without a name follows a named one");
      } else {
        placed.put(placed.size(), argument);
      }
    }
    placed.entrySet().removeIf(each -> parameters.get(each.getKey()).isLeftOutBy(each.getValue()));
    List<Expression> ordered = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (placed.containsKey(i)) {
        ordered.add(placed.get(i));
      } else if (!parameter.isOptional()) {
        throw wrongArguments("the argument " + parameter.name() + " is missing");
      } else if (placed.higherKey(i) != null
          || (!parameter.isOption() && parameter.defaultValue() != null)) {
        Object value = parameter.defaultValue();
        ordered.add(
            value == null ? new Literal(null, Parameter.LEFT_OUT) : Literal$.MODULE$.apply(value));
      }
    }
    return ordered;
  }

  private int position(String name) {
    for (int i = 0; i < definition.parameters().size(); i++) {
      if (definition.parameters().get(i).names().contains(name.toLowerCase(Locale.ROOT))) {
        return i;
      }
    }
    throw wrongArguments("it has no parameter " + name);
  }

  private WrongCall wrongArguments(String reason) {
    return new WrongCall(reason + "; call it as " + definition.signature(sqlName));
  }

  private static String describe(Expression argument) {
    if (argument instanceof NamedArgumentExpression named) {
      return named.key() + " => " + describe(named.value());
    }
    if (argument instanceof NamedExpression named) {
      return named.name();
    }
    return argument.dataType().equals(Parameter.LEFT_OUT) ? "NULL" : argument.sql();
  }
}
