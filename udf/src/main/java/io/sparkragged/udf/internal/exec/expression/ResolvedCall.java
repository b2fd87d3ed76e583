package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.udf.internal.function.BoundFunction;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataType$;
import org.jspecify.annotations.Nullable;

/**
 * What analysis has settled about one call in a query.
 *
 * @param argumentTypes the types for which the function was bound
 * @param inputs the positions of the arguments that are computed on; the others are options
 * @param boxedInputs those of the inputs that are a boxed {@code ExactCast} or {@code
 *     ArgumentConversion}
 * @param nullOnError whether it is a call of the {@code try_} twin
 */
public record ResolvedCall(
    String name,
    BoundFunction function,
    List<DataType> argumentTypes,
    List<Integer> inputs,
    List<Integer> boxedInputs,
    boolean nullOnError,
    int maxRowElements)
    implements Serializable {

  public BoundFunction.Scalar scalar() {
    return (BoundFunction.Scalar) function;
  }

  public BoundFunction.Aggregate aggregate() {
    return (BoundFunction.Aggregate) function;
  }

  public DataType resultType() {
    return function.resultType();
  }

  /**
   * Returns the result's type for the arguments as they are now. An outer join or a grouping set
   * can let NULL into an argument after the call is bound, and Spark reads a NULL as 0 where the
   * type denies it.
   */
  DataType resultTypeFor(List<Expression> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (!DataType$.MODULE$.equalsIgnoreCompatibleNullability(
          arguments.get(i).dataType(), argumentTypes.get(i))) {
        return resultType().asNullable();
      }
    }
    return resultType();
  }

  /** A direct path takes Spark's plain values, and cannot open a box. */
  public boolean hasDirectPath() {
    return scalar().directPath() != null && boxedInputs.isEmpty();
  }

  /** Puts the function's name before a kernel's error, and the setting's in place of a limit's. */
  public RaggedException error(String reason, int row) {
    return new BadDataException(name + ": " + Settings.nameIn(reason), row);
  }

  /** Leaves the types to the arguments, so that a call equals its like that was bound earlier. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResolvedCall that
        && name.equals(that.name)
        && maxRowElements == that.maxRowElements
        && identity().equals(that.identity());
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }

  private Object identity() {
    return function instanceof BoundFunction.Scalar scalar
        ? Objects.requireNonNullElse(scalar.table(), scalar.kernel().identity())
        : name;
  }
}
