package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Adjoint.dot;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.reference.PlainGather;
import io.sparkragged.kernels.testing.Adjoint;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class GatherTest {
  @TestFactory
  Stream<DynamicTest> gather() {
    return KernelHarness.tests(
        random -> {
          Field element = random.anyType();
          return new Specification(
              gatherCall(element, random.integerType()),
              lists(1, element),
              () -> {
                int size = random.size();
                return Lists.of(
                    random.values(size, element), random.indices(random.size(), size - 1));
              },
              PlainGather::gather);
        });
  }

  @TestFactory
  Stream<DynamicTest> gradient() {
    return KernelHarness.tests(
        random -> {
          SlicesCase of = SlicesCase.of(random);
          return new Specification(
              gradientCall(of),
              of.resultOf(of.sum()),
              () -> {
                List<Object> parts = PlainSlices.drawParts(random, of.drawShape(), of.number());
                return Lists.of(parts.get(1), parts.get(0), parts.get(2));
              },
              row -> PlainGather.gradient(row, of.rank()));
        });
  }

  @Test
  void theGradientIsTheAdjointOfGather() {
    Seeds.forEach(
        "adjoint",
        random -> {
          SlicesCase of = new SlicesCase(random, random.between(0, 2), DOUBLE, INT);
          List<Integer> shape = of.drawShape();
          int height = shape.get(0);
          Object params = Adjoint.slice(random, shape);
          Object indices =
              random.listOf(
                  height == 0 ? 0 : random.size(), () -> (long) random.between(0, height - 1));
          Object output = gatherCall(lists(of.rank(), DOUBLE), INT).on(params, indices);
          Object gradient = Adjoint.like(random, output);
          Object slices = gradientCall(of).on(gradient, indices, PlainSlices.longs(shape));
          Call toDense =
              Call.of(
                  (in, context) -> SlicesDense.toDense(in.struct(0), context), of.resultOf(DOUBLE));
          assertThat(dot(params, toDense.on(slices))).isEqualTo(dot(output, gradient));
        });
  }

  private static Call gatherCall(Field element, Field integer) {
    return Call.of(
        (in, context) -> Gather.gather(in.list(0), in.list(1), context),
        lists(1, element),
        lists(1, integer));
  }

  private static Call gradientCall(SlicesCase of) {
    return Call.of(
        (in, context) -> Gather.gradient(in.list(0), in.list(1), in.list(2), context),
        of.tensorOf(of.number()),
        lists(1, of.integer()),
        lists(1, of.integer()));
  }
}
