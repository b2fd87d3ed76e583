package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.BYTE;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.list;
import static io.sparkragged.kernels.testing.Types.lists;
import static io.sparkragged.kernels.testing.Types.struct;

import io.sparkragged.kernels.internal.Conversions;
import io.sparkragged.kernels.internal.MlVectors;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Specification;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class MlVectorsTest {
  private static final Field VECTOR = struct(MlVectors.FIELDS, BYTE, INT, list(INT), list(DOUBLE));

  @TestFactory
  Stream<DynamicTest> toLists() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 2);
          return new Specification(
              Call.of(
                  (in, context) ->
                      Conversions.convert(
                          "v", in.get(0), List.of(), false, context.batch(in.get(0))),
                  lists(depth, VECTOR)),
              lists(depth + 1, DOUBLE),
              () -> Lists.of(vectors(depth, random)),
              row -> plainLists(row.get(0), depth));
        });
  }

  @TestFactory
  Stream<DynamicTest> fromLists() {
    return KernelHarness.tests(
        random ->
            new Specification(
                Call.of(
                    (in, context) -> MlVectors.fromLists(in.get(0), context.batch(in.get(0))),
                    list(DOUBLE)),
                VECTOR,
                () -> Lists.of(random.present(list(DOUBLE))),
                row ->
                    row.get(0) == null
                        ? null
                        : Lists.struct(MlVectors.FIELDS, 1L, null, null, row.get(0))));
  }

  private static Object vectors(int depth, Generator random) {
    if (random.oneIn(10)) {
      return null;
    } else if (depth > 0) {
      return random.listOf(random.between(0, 3), () -> vectors(depth - 1, random));
    }
    long size = random.size();
    if (random.oneIn(2)) {
      List<Object> values = random.listOf((int) size, () -> random.present(DOUBLE));
      return Lists.struct(MlVectors.FIELDS, 1L, null, null, values);
    }
    List<Long> indices = LongStream.range(0, size).filter(i -> random.oneIn(3)).boxed().toList();
    Object[] fields = {
      0L, size, indices, random.listOf(indices.size(), () -> random.present(DOUBLE))
    };
    if (random.oneIn(20)) {
      int spoiled = random.between(0, 3);
      fields[spoiled] =
          spoiled < 2
              ? random.oneOf(null, -1L, 2L)
              : random.value(VECTOR.getChildren().get(spoiled));
    }
    return Lists.struct(MlVectors.FIELDS, fields);
  }

  private static Object plainLists(Object value, int depth) {
    if (value == null) {
      return null;
    } else if (depth > 0) {
      return Lists.map(value, inner -> plainLists(inner, depth - 1));
    }
    List<Object> values = whole(Lists.field(value, "values"));
    Long type = (Long) Lists.field(value, "type");
    Refusal.require(type != null && (type == 0 || type == 1));
    if (type == 1) {
      return values;
    }
    Long size = (Long) Lists.field(value, "size");
    List<Object> indices = whole(Lists.field(value, "indices"));
    Refusal.require(size != null && size >= 0 && indices.size() == values.size());
    Refusal.require(
        indices.equals(LongStream.range(0, size).boxed().filter(indices::contains).toList()));
    return Lists.tabulate(
        size.intValue(),
        i -> indices.contains((long) i) ? values.get(indices.indexOf((long) i)) : (Object) 0.0);
  }

  private static List<Object> whole(Object list) {
    Refusal.require(list != null && Lists.list(list).stream().allMatch(entry -> entry != null));
    return Lists.list(list);
  }
}
