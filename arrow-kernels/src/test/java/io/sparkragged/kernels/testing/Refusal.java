package io.sparkragged.kernels.testing;

import java.util.List;

/** How a reference says that a row is bad. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private Refusal() {
    super(null, null, false, false);
  }

  public static void require(boolean condition) {
    if (!condition) {
      throw new Refusal();
    }
  }

  /** Returns a length or an index, which must not be NULL or negative. */
  public static int natural(Object value) {
    require(value != null && (Long) value >= 0);
    return (int) Math.min((Long) value, Integer.MAX_VALUE);
  }

  public static List<Integer> naturals(Object list) {
    return Lists.list(list).stream().map(Refusal::natural).toList();
  }
}
