package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;

/**
 * The gradients that depend on the data: those of a product, a minimum and a maximum.
 *
 * <p>Working arrays mirror a range of the numbers of the gradient or of the data, so they are never
 * larger than the input.
 */
final class ChainRule {
  private static final long NAN_KEY = Long.MAX_VALUE;

  private final Slices gradients;
  private final Slices data;
  private final Reduction reduction;
  private final DoubleCells result;

  private double[] incoming = new double[0];
  private double[] products = new double[0];
  private long[] extremes = new long[0];
  private int[] ties = new int[0];
  private double[] numbers = new double[0];
  private long[] keys = new long[0];

  ChainRule(Slices gradients, Slices data, Reduction reduction, DoubleCells result) {
    this.gradients = gradients;
    this.data = data;
    this.reduction = reduction;
    this.result = result;
  }

  void apply(Flows flows, int width) {
    if (flows.count() == 0 || width == 0) {
      return;
    }
    int gradientSpan = flows.highestGradient() + width - flows.lowestGradient();
    incoming = Scratch.atLeast(incoming, gradientSpan);
    gradients.read(flows.lowestGradient(), gradientSpan, incoming);
    int dataSpan = flows.source(flows.count() - 1) + width - flows.source(0);
    if (reduction == Reduction.PROD) {
      readNumbers(flows.source(0), dataSpan);
      multiplyByOthers(flows, width, gradientSpan);
    } else {
      readKeys(flows.source(0), dataSpan);
      findExtremes(flows, width, gradientSpan);
      shareAmongTies(flows, width);
    }
  }

  /** Multiplies the entries before and after each one; dividing it out would fail on a zero. */
  private void multiplyByOthers(Flows flows, int width, int gradientSpan) {
    products = Scratch.atLeast(products, gradientSpan);
    Arrays.fill(products, 0, gradientSpan, 1);
    for (int flow = 0; flow < flows.count(); flow++) {
      int slot = flows.gradient(flow) - flows.lowestGradient();
      int source = flows.source(flow) - flows.source(0);
      int target = flows.target(flow);
      for (int i = 0; i < width; i++) {
        result.set(target + i, products[slot + i]);
        products[slot + i] *= numbers[source + i];
      }
    }
    for (int flow = flows.count() - 1; flow >= 0; flow--) {
      int slot = flows.gradient(flow) - flows.lowestGradient();
      int source = flows.source(flow) - flows.source(0);
      int target = flows.target(flow);
      for (int i = 0; i < width; i++) {
        result.set(target + i, result.get(target + i) * incoming[slot + i]);
        incoming[slot + i] *= numbers[source + i];
      }
    }
  }

  private void findExtremes(Flows flows, int width, int gradientSpan) {
    extremes = Scratch.atLeast(extremes, gradientSpan);
    ties = Scratch.atLeast(ties, gradientSpan);
    Arrays.fill(extremes, 0, gradientSpan, Long.MIN_VALUE);
    Arrays.fill(ties, 0, gradientSpan, 0);
    for (int flow = 0; flow < flows.count(); flow++) {
      int slot = flows.gradient(flow) - flows.lowestGradient();
      int source = flows.source(flow) - flows.source(0);
      for (int i = 0; i < width; i++) {
        long key = keys[source + i];
        long extreme = extremes[slot + i];
        ties[slot + i] = key > extreme ? 1 : ties[slot + i] + (key == extreme ? 1 : 0);
        extremes[slot + i] = Math.max(key, extreme);
      }
    }
  }

  private void shareAmongTies(Flows flows, int width) {
    boolean mayBeNan = !data.type().isInteger();
    for (int flow = 0; flow < flows.count(); flow++) {
      int slot = flows.gradient(flow) - flows.lowestGradient();
      int source = flows.source(flow) - flows.source(0);
      int target = flows.target(flow);
      for (int i = 0; i < width; i++) {
        long extreme = extremes[slot + i];
        double share = keys[source + i] == extreme ? incoming[slot + i] / ties[slot + i] : 0;
        result.set(target + i, mayBeNan && extreme == NAN_KEY ? Double.NaN : share);
      }
    }
  }

  private void readNumbers(int from, int count) {
    numbers = Scratch.atLeast(numbers, count);
    data.read(from, count, numbers);
  }

  /**
   * Reads numbers as keys of which the largest is the extreme. Doubles would make ties of integers
   * past 2^53.
   */
  private void readKeys(int from, int count) {
    keys = Scratch.atLeast(keys, count);
    long flip = reduction == Reduction.MIN ? -1 : 0;
    if (data.type().isInteger()) {
      Column integers = data.numbers();
      for (int i = 0; i < count; i++) {
        keys[i] = integers.integer(from + i) ^ flip;
      }
      return;
    }
    readNumbers(from, count);
    for (int i = 0; i < count; i++) {
      // Adding 0.0 turns -0.0 into 0.0, so that they tie.
      long bits = Double.doubleToRawLongBits(numbers[i] + 0.0);
      keys[i] = Double.isNaN(numbers[i]) ? NAN_KEY : bits ^ ((bits >> 63) >>> 1) ^ flip;
    }
  }
}
