package io.sparkragged.kernels.testing;

import java.util.function.Consumer;

/** Runs a property on many seeds. {@code -Dseeds=5000} searches further than the build does. */
public final class Seeds {
  private static final int COUNT = Integer.getInteger("seeds", 50);

  private Seeds() {}

  /** The name picks the seeds, so that properties do not all see the same few types. */
  public static void forEach(String name, Consumer<Generator> property) {
    for (int i = 0; i < COUNT; i++) {
      long seed = (long) name.hashCode() + i;
      try {
        property.accept(new Generator(seed));
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(name + ", seed " + seed + ": " + e, e);
      }
    }
  }
}
