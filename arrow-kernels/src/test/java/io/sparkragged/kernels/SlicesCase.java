package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.LONG;

import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.Field;

/** One choice of types for IndexedSlices; {@code rank} is that of a slice. */
record SlicesCase(Generator random, int rank, Field number, Field integer) {
  static SlicesCase of(Generator random) {
    return new SlicesCase(random, random.between(0, 2), random.numberType(), random.integerType());
  }

  SlicesCase withOtherTypes() {
    return new SlicesCase(random, rank, random.numberType(), random.integerType());
  }

  Field type() {
    return PlainSlices.type(rank, number, integer);
  }

  Field tensorOf(Field type) {
    return Types.lists(rank + 1, type);
  }

  Field resultOf(Field type) {
    return PlainSlices.type(rank, type, LONG);
  }

  Field sum() {
    return plus(this);
  }

  Field plus(SlicesCase other) {
    if (Reductions.isInteger(number) && Reductions.isInteger(other.number)) {
      return LONG;
    }
    return number.equals(other.number) ? number : Types.DOUBLE;
  }

  Field scaled() {
    return Reductions.scaledType(number);
  }

  List<Integer> drawShape() {
    return PlainSlices.drawShape(random, rank);
  }

  Object draw(List<Integer> denseShape) {
    return PlainSlices.draw(random, denseShape, number);
  }

  /** Specifies a kernel whose only argument is IndexedSlices. */
  Specification unary(
      BiFunction<StructVector, KernelContext, FieldVector> kernel,
      Field resultType,
      Function<PlainSlices, Object> reference) {
    return new Specification(
        Call.of((in, context) -> kernel.apply(in.struct(0), context), type()),
        resultType,
        () -> Lists.of(draw(drawShape())),
        row ->
            PlainSlices.hasNull(row)
                ? null
                : reference.apply(PlainSlices.checked(row.get(0), rank)));
  }

  /** Specifies a kernel that takes IndexedSlices and a number, and gives scaled IndexedSlices. */
  Specification scaling(
      Call.Kernel kernel, BiFunction<PlainSlices, Double, PlainSlices> reference) {
    Field factor = random.numberType();
    return new Specification(
        Call.of(kernel, type(), factor),
        resultOf(scaled()),
        () ->
            Lists.of(
                draw(drawShape()),
                random.oneIn(2)
                    ? random.present(factor)
                    : Reductions.convert((long) random.between(0, 3), factor)),
        row ->
            PlainSlices.hasNull(row)
                ? null
                : reference
                    .apply(PlainSlices.checked(row.get(0), rank), Reductions.real(row.get(1)))
                    .map(value -> Reductions.convert(value, scaled()))
                    .struct());
  }
}
