package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Adjoint.dot;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.reference.PlainReverse;
import io.sparkragged.kernels.testing.Adjoint;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Seeds;
import io.sparkragged.kernels.testing.Specification;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ReverseSequenceTest {
  @TestFactory
  Stream<DynamicTest> reverse() {
    return KernelHarness.tests(
        random -> {
          int axis = random.oneOf(1, 1, 2, 3);
          Field element = random.anyType();
          Field type = lists(axis, element);
          return new Specification(
              reverseCall(type, random.integerType(), axis),
              type,
              () -> {
                int size = random.size();
                return axis == 1
                    ? Lists.of(random.values(size, element), random.index(size))
                    : Lists.of(random.present(type), random.index(2));
              },
              row -> PlainReverse.reverse(row, axis));
        });
  }

  @TestFactory
  Stream<DynamicTest> reverseTensor() {
    return KernelHarness.tests(
        random -> {
          int rank = random.between(2, 4);
          int sequenceAxis = random.between(0, rank - 1);
          int batchAxis = (sequenceAxis + random.between(1, rank - 1)) % rank;
          Field element = random.anyType();
          Field type = lists(rank, element);
          return new Specification(
              tensorCall(type, random.integerType(), sequenceAxis, batchAxis),
              type,
              () -> {
                List<Integer> shape = new ArrayList<>(random.shape(rank));
                if (rank == 2) {
                  shape.set(random.between(0, 1), random.size());
                }
                return Lists.of(
                    random.oneIn(4)
                        ? random.present(type)
                        : random.tensor(shape, () -> random.value(element)),
                    random.indices(random.about(shape.get(batchAxis)), shape.get(sequenceAxis)));
              },
              row -> PlainReverse.reverseTensor(row, sequenceAxis, batchAxis));
        });
  }

  @Test
  void eachFormIsItsOwnGradient() {
    Seeds.forEach(
        "adjoint",
        random -> {
          List<Integer> shape = random.shape(3);
          int sequenceAxis = random.between(0, 2);
          int batchAxis = (sequenceAxis + random.between(1, 2)) % 3;
          Supplier<Object> length = () -> (long) random.between(0, shape.get(sequenceAxis));
          Object values = Adjoint.slice(random, shape);
          Object gradient = Adjoint.like(random, values);
          Map.of(
                  reverseCall(lists(3, DOUBLE), INT, sequenceAxis + 1),
                  length.get(),
                  tensorCall(lists(3, DOUBLE), INT, sequenceAxis, batchAxis),
                  random.listOf(shape.get(batchAxis), length))
              .forEach(
                  (call, lengths) ->
                      assertThat(dot(gradient, call.on(values, lengths)))
                          .isEqualTo(dot(values, call.on(gradient, lengths))));
        });
  }

  @Test
  void takesEachEntryFromItsOwnStepWhenTheSequenceAxisComesFirst() {
    Object tensor = Lists.of(Lists.of("a", "x"), Lists.of("b", "y"), Lists.of("c", "z"));
    assertThat(tensorCall(lists(2, STRING), INT, 0, 1).on(tensor, Lists.of(3L, 2L)))
        .isEqualTo(Lists.of(Lists.of("c", "y"), Lists.of("b", "x"), Lists.of("a", "z")));
  }

  @Test
  void refusesLengthsThatWouldFitIfCutToThirtyTwoBits() {
    long length = (1L << 32) + 1;
    assertThatThrownBy(() -> reverseCall(lists(1, INT), LONG, 1).on(Lists.of(1L, 2L), length))
        .isInstanceOf(RaggedException.class)
        .hasMessage("length is 4294967297 but the sequence has only 2 entries");
    assertThatThrownBy(
            () ->
                tensorCall(lists(2, INT), LONG, 0, 1).on(Lists.of(Lists.of(1L)), Lists.of(length)))
        .isInstanceOf(RaggedException.class)
        .hasMessageContaining("4294967297");
  }

  @Test
  void refusesWrongAxesAndTypes() {
    Field matrix = lists(2, INT);
    for (Call call :
        List.of(
            reverseCall(matrix, INT, 0),
            reverseCall(matrix, INT, 3),
            reverseCall(matrix, DOUBLE, 1),
            tensorCall(matrix, INT, 1, 1),
            tensorCall(matrix, INT, 2, 0),
            tensorCall(matrix, INT, 1, -1))) {
      assertThatThrownBy(() -> call.on(null, null)).isInstanceOf(IllegalArgumentException.class);
    }
  }

  private static Call reverseCall(Field type, Field length, int axis) {
    return Call.of(
        (in, context) -> ReverseSequence.reverse(in.list(0), in.get(1), axis, context),
        type,
        length);
  }

  private static Call tensorCall(Field type, Field length, int sequenceAxis, int batchAxis) {
    return Call.of(
        (in, context) ->
            ReverseSequence.reverseTensor(in.list(0), in.list(1), sequenceAxis, batchAxis, context),
        type,
        lists(1, length));
  }
}
