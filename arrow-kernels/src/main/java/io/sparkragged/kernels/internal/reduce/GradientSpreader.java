package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import org.jspecify.annotations.Nullable;

/** Hands the gradient of each segment of a row back to the segment's entries. */
public final class GradientSpreader {
  private static final int NULL = -1;

  private final Slices gradients;
  private final Slices data;
  private final Reduction reduction;
  private final SliceBuilder result;
  private final Cells cells;
  private final Flows flows = new Flows();
  private final @Nullable ChainRule chainRule;

  // For each segment: where the numbers of its gradient begin, and how many entries it has.
  private int[] gradientStarts = new int[0];
  private int[] sizes = new int[0];

  public GradientSpreader(Batch batch, Slices gradients, Slices data, Reduction reduction) {
    if (gradients.rank() != data.rank()) {
      throw new IllegalArgumentException(
          "the entries of the gradient have rank "
              + gradients.rank()
              + " but those of "
              + data.name()
              + " have rank "
              + data.rank());
    }
    this.gradients = gradients;
    this.data = data;
    this.reduction = reduction;
    result =
        new SliceBuilder(
            batch,
            data.rank(),
            divides() ? reduction : Reduction.SUM,
            gradients.type().gradientOf(reduction));
    cells = result.cells();
    chainRule =
        divides() || reduction == Reduction.SUM
            ? null
            : new ChainRule(gradients, data, reduction, (DoubleCells) cells);
  }

  /** Returns the builder that receives an entry for each entry of the data. */
  public Builder output() {
    return result.output();
  }

  /** Appends a row's gradient. The gradients of its segments begin at {@code firstGradient}. */
  public void spread(int row, int firstGradient, int segments, SegmentIds ids) {
    int first = data.rows().start(row);
    int count = data.rows().length(row);
    Shape shape = data.shapeOfRow(row);
    if (shape == null) {
      result.appendNulls(count);
      return;
    }
    locateGradients(firstGradient, segments, shape);
    flows.clear(count);
    int from = 0;
    while (from < count) {
      int to = from;
      while (to < count && hasGradient(first + to, ids.applyAsInt(to))) {
        to++;
      }
      appendRun(first, from, to, shape, ids);
      if (to < count) {
        if (!data.isNull(first + to)) {
          data.locate(first + to, shape);
        }
        result.appendNulls(1);
      }
      from = to + 1;
    }
    if (chainRule == null) {
      copyGradients(shape.cells());
    } else {
      chainRule.apply(flows, shape.cells());
    }
  }

  private void locateGradients(int firstGradient, int segments, Shape shape) {
    gradientStarts = Scratch.atLeast(gradientStarts, segments);
    sizes = Scratch.atLeast(sizes, segments);
    for (int segment = 0; segment < segments; segment++) {
      int entry = firstGradient + segment;
      gradientStarts[segment] = gradients.isNull(entry) ? NULL : gradients.locate(entry, shape);
      sizes[segment] = 0;
    }
  }

  private boolean hasGradient(int entry, int segment) {
    return !data.isNull(entry) && (segment < 0 || gradientStarts[segment] != NULL);
  }

  private void appendRun(int first, int from, int to, Shape shape, SegmentIds ids) {
    // Checked first: the shape of one wide slice must not reserve room for many narrow ones.
    int source = data.locateAll(first + from, first + to, shape);
    int target = result.append(shape, (long) to - from);
    int width = shape.cells();
    for (int position = from; position < to; position++, source += width, target += width) {
      int segment = ids.applyAsInt(position);
      if (segment < 0) {
        cells.reset(target, width);
      } else {
        flows.add(segment, gradientStarts[segment], source, target);
        sizes[segment]++;
      }
    }
  }

  private void copyGradients(int width) {
    boolean divides = divides();
    for (int i = 0; i < flows.count(); i++) {
      cells.copy(flows.target(i), gradients.numbers(), flows.gradient(i), width);
      if (divides) {
        cells.finish(flows.target(i), width, sizes[flows.segment(i)]);
      }
    }
  }

  private boolean divides() {
    return reduction == Reduction.MEAN || reduction == Reduction.SQRT_N;
  }
}
