package io.sparkragged.udf.internal.function;

import java.util.List;

/**
 * A function before the types of its arguments are known. Its registration, its {@code try_} twin,
 * {@code DESCRIBE FUNCTION}, the wrappers and the reference page come from here.
 *
 * @param description Markdown paragraphs, of which the first is a sentence that stands alone
 */
public record UnboundFunction(
    String name,
    List<Parameter> parameters,
    String description,
    List<Example> examples,
    boolean isAggregate,
    Binder binder) {
  private static final String TRY_PREFIX = "try_";

  /** Checks and casts the arguments of a call, and picks what computes it. */
  @FunctionalInterface
  public interface Binder {
    BoundFunction bind(Arguments arguments);
  }

  /** Defines a row function. */
  public UnboundFunction(
      String name,
      List<Parameter> parameters,
      String description,
      List<Example> examples,
      Binder binder) {
    this(name, parameters, description, examples, false, binder);
  }

  /** Defines an aggregate, which has no {@code try_} twin. */
  public static UnboundFunction aggregate(
      String name,
      List<Parameter> parameters,
      String description,
      List<Example> examples,
      Binder binder) {
    return new UnboundFunction(name, parameters, description, examples, true, binder);
  }

  /** A query without its {@code SELECT}, and its one value cast to a string. */
  public record Example(String query, String result) {}

  /** Returns the function's name and that of its twin. */
  public List<String> sqlNames() {
    return isAggregate() ? List.of(name) : List.of(name, TRY_PREFIX + name);
  }

  /** Returns one sentence on the function or on its twin. */
  public String summary(String sqlName) {
    return sqlName.equals(name)
        ? description.split("\n\n", 2)[0].strip().replace('\n', ' ')
        : "Like `" + name + "`, but NULL for a row on which that fails because of its data.";
  }

  /** Returns the call's outline under a name, such as {@code f(a, b [, axis = 1])}. */
  public String signature(String sqlName) {
    StringBuilder signature = new StringBuilder(sqlName).append('(');
    int optional = 0;
    for (Parameter parameter : parameters) {
      if (parameter.isOptional()) {
        signature.append(" [");
        optional++;
      }
      signature.append(parameter.equals(parameters.get(0)) ? "" : ", ").append(parameter.name());
      if (parameter.defaultValue() instanceof String text) {
        signature.append(" = '").append(text).append('\'');
      } else if (parameter.defaultValue() != null) {
        signature.append(" = ").append(parameter.defaultValue());
      }
    }
    return signature.append("]".repeat(optional)).append(')').toString();
  }
}
