package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;

/**
 * For the test that a gradient is the transpose of its linear function: {@code f(x) · g} equals
 * {@code x · gradient(g)}. The numbers are whole, so both sides are exact.
 */
public final class Adjoint {
  private Adjoint() {}

  /** Returns a rectangular tensor of doubles, {@code count} slices of one shape. */
  public static List<Object> slices(Generator random, int count, List<Integer> shape) {
    return random.listOf(count, () -> slice(random, shape));
  }

  public static Object slice(Generator random, List<Integer> shape) {
    return random.tensor(shape, () -> (double) random.between(-1000, 1000));
  }

  /** Returns other numbers in the shape of {@code value}. */
  public static Object like(Generator random, Object value) {
    return value instanceof List
        ? map(value, part -> like(random, part))
        : slice(random, List.of());
  }

  /** A NULL on the right, the gradient where no shape is known, counts as zeros. */
  public static long dot(Object left, Object right) {
    if (right == null) {
      return 0;
    } else if (left instanceof List<?> parts) {
      assertThat(list(right)).hasSameSizeAs(parts);
      return IntStream.range(0, parts.size())
          .mapToLong(i -> dot(parts.get(i), list(right).get(i)))
          .sum();
    }
    return (long) ((Double) left * (Double) right);
  }
}
