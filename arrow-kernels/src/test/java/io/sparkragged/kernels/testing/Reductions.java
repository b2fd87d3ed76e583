package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Lists.tabulate;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.Reduction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** References for reducing numbers, and for doing so cell by cell to slices. */
public final class Reductions {
  private Reductions() {}

  public static boolean isInteger(Field number) {
    return number.getType() instanceof ArrowType.Int;
  }

  public static Field scaledType(Field number) {
    return isInteger(number) ? Types.DOUBLE : number;
  }

  public static Field resultType(Reduction op, Field number) {
    return switch (op) {
      case MIN, MAX -> number;
      case SUM, PROD -> Sums.resultType(0, number);
      case MEAN, SQRT_N -> scaledType(number);
    };
  }

  public static double real(Object number) {
    return ((Number) number).doubleValue();
  }

  public static Object round(double value, Field type) {
    return type.equals(Types.FLOAT) ? (Object) (float) value : (Object) value;
  }

  /** Returns a number as another type, which is an integer only if the number is. */
  public static Object convert(Object number, Field type) {
    return isInteger(type) ? number : round(real(number), type);
  }

  /** Reduces numbers, none of them NULL, to a value of the given type. */
  public static Object reduce(Reduction op, List<Object> numbers, Field type) {
    if (numbers.isEmpty()) {
      return convert(op == Reduction.PROD ? 1L : 0L, type);
    }
    if (isInteger(type)) {
      return numbers.stream()
          .map(number -> BigInteger.valueOf((Long) number))
          .reduce((left, right) -> combine(op, left, right))
          .orElseThrow()
          .longValueExact();
    }
    DoubleStream reals = numbers.stream().mapToDouble(Reductions::real);
    double result =
        switch (op) {
          case MIN -> reals.min().orElseThrow();
          case MAX -> reals.max().orElseThrow();
          case PROD -> reals.reduce(1, (left, right) -> left * right);
          case SUM -> reals.reduce(0, Double::sum);
          case MEAN -> reals.reduce(0, Double::sum) / numbers.size();
          case SQRT_N -> reals.reduce(0, Double::sum) / Math.sqrt(numbers.size());
        };
    return round(result, type);
  }

  /** Applies a function to the numbers that the slices have at each place of {@code shaped}. */
  public static Object cellByCell(
      Object shaped, List<Object> slices, Function<List<Object>, Object> function) {
    if (shaped instanceof List<?> parts) {
      return tabulate(
          parts.size(),
          i -> cellByCell(parts.get(i), map(slices, slice -> list(slice).get(i)), function));
    }
    return function.apply(slices);
  }

  /** Applies a function to each number, and keeps NULL. */
  public static Object eachNumber(Object value, UnaryOperator<Object> function) {
    if (value instanceof List) {
      return map(value, part -> eachNumber(part, function));
    }
    return value == null ? null : function.apply(value);
  }

  /** Returns all numbers in row-major order. */
  public static List<Object> flatten(Object value) {
    return value instanceof List
        ? list(value).stream().flatMap(part -> flatten(part).stream()).toList()
        : Lists.of(value);
  }

  /** Returns the sizes of a tensor along its first elements; the axes in an empty one have 0. */
  public static List<Integer> shapeOf(Object tensor, int rank) {
    List<Integer> shape = new ArrayList<>();
    for (int axis = 0; axis < rank; axis++) {
      shape.add(list(tensor).size());
      tensor = list(tensor).isEmpty() ? tensor : list(tensor).get(0);
    }
    return shape;
  }

  /** Refuses a slice that has another shape or holds a NULL. */
  public static void requireShape(Object slice, List<Integer> shape) {
    require(slice != null);
    if (!shape.isEmpty()) {
      require(list(slice).size() == shape.get(0));
      list(slice).forEach(part -> requireShape(part, shape.subList(1, shape.size())));
    }
  }

  private static BigInteger combine(Reduction op, BigInteger left, BigInteger right) {
    BigInteger result =
        switch (op) {
          case MIN -> left.min(right);
          case MAX -> left.max(right);
          case PROD -> left.multiply(right);
          default -> left.add(right);
        };
    require(result.bitLength() < Long.SIZE);
    return result;
  }
}
