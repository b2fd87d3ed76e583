package io.sparkragged.kernels;

import static io.sparkragged.kernels.reference.PlainFill.GRADIENT_FIELDS;
import static io.sparkragged.kernels.testing.Adjoint.dot;
import static io.sparkragged.kernels.testing.Lists.field;
import static io.sparkragged.kernels.testing.Types.BINARY;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainFill;
import io.sparkragged.kernels.testing.Adjoint;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Sums;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FillEmptyRowsTest {

  @TestFactory
  Stream<DynamicTest> fill() {
    return KernelHarness.tests(
        random -> {
          int depth = random.oneOf(1, 1, 2, 3);
          Field element = random.anyType();
          Field type = lists(depth, element);
          return new Specification(
              fillCall(type, element),
              type,
              () ->
                  Lists.of(
                      random.values(random.size(), Types.element(type)), random.value(element)),
              row -> PlainFill.filled(row.get(0), depth, row.get(1)));
        });
  }

  @TestFactory
  Stream<DynamicTest> gradient() {
    return KernelHarness.tests(
        random -> {
          int rank = random.between(0, 2);
          Field number = random.numberType();
          Field element = random.anyType();
          Field sum = Sums.resultType(rank, number);
          return new Specification(
              gradientCall(lists(rank + 1, number), lists(1, element)),
              Types.struct(GRADIENT_FIELDS, lists(1, sum), sum),
              () -> {
                int size = random.size();
                return Lists.of(
                    random.slices(random.about(Math.max(1, size)), rank, number),
                    random.values(size, element));
              },
              row -> PlainFill.gradient(row, rank, number));
        });
  }

  @Test
  void gradientIsTheAdjointOfFill() {
    Seeds.forEach(
        "adjoint",
        random -> {
          List<Integer> shape = random.shape(random.between(0, 2));
          Field slice = lists(shape.size(), DOUBLE);
          Field type = lists(1, slice);
          Object values = Adjoint.slices(random, random.between(0, 2), shape);
          Object filler = Adjoint.slice(random, shape);
          Object output = fillCall(type, slice).on(values, filler);
          Object gradient = Adjoint.like(random, output);
          Object back = gradientCall(type, type).on(gradient, values);
          assertThat(dot(values, field(back, "d_values")) + dot(filler, field(back, "d_default")))
              .isEqualTo(dot(output, gradient));
        });
  }

  @Test
  void refusesWrongTypes() {
    for (Call call :
        List.of(
            fillCall(lists(1, INT), FLOAT),
            fillCall(lists(1, STRING), BINARY),
            fillCall(lists(1, INT), lists(1, INT)),
            gradientCall(lists(1, STRING), lists(1, STRING)))) {
      assertThatThrownBy(() -> call.on(null, null)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static Call fillCall(Field type, Field filler) {
    return Call.of(
        (in, context) -> FillEmptyRows.fill(in.list(0), in.get(1), context), type, filler);
  }

  private static Call gradientCall(Field gradient, Field values) {
    return Call.of(
        (in, context) -> FillEmptyRows.gradient(in.list(0), in.list(1), context), gradient, values);
  }
}
