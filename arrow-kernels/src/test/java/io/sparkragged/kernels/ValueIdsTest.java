package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Specification;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class ValueIdsTest {
  @TestFactory
  Stream<DynamicTest> encode() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 3);
          Field leaf = random.oneOf(STRING, random.integerType());
          List<Object> values = distinct(random, leaf);
          ValueIds ids = numbered(values, leaf);
          return new Specification(
              Call.of(
                  (in, context) -> ids.encode(in.get(0), context.batch(in.get(0))),
                  lists(depth, leaf)),
              lists(depth, LONG),
              () ->
                  Lists.of(
                      nested(
                          random,
                          depth,
                          () ->
                              random.oneIn(3)
                                  ? random.present(leaf)
                                  : random.oneOf(values.toArray()))),
              row -> mapLeaves(row.get(0), value -> values.indexOf(value) + 2L));
        });
  }

  @TestFactory
  Stream<DynamicTest> decode() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 3);
          Field leaf = random.oneOf(STRING, LONG);
          List<Object> values = distinct(random, leaf);
          ValueIds ids = numbered(values, leaf);
          return new Specification(
              Call.of(
                  (in, context) -> ids.decode(in.get(0), context.batch(in.get(0))),
                  lists(depth, random.integerType())),
              lists(depth, leaf),
              () -> Lists.of(nested(random, depth, () -> random.index(values.size() + 1))),
              row ->
                  mapLeaves(
                      row.get(0),
                      value -> {
                        int position = Refusal.natural(value) - 2;
                        Refusal.require(position < values.size());
                        return position < 0 ? null : values.get(position);
                      }));
        });
  }

  @Test
  void aDeserializedCopyFindsTheSameIds() {
    ValueIds copy = deserializedCopy(numbered(List.of("a", "é"), STRING));
    Call encode =
        Call.of((in, context) -> copy.encode(in.get(0), context.batch(in.get(0))), STRING);

    assertThat(encode.on("é")).isEqualTo(3L);
  }

  /** So many strings share some of their slots, with each other and with unknown ones. */
  @Test
  void stringsWithOneSlotStayApart() {
    int count = 200_000;
    List<Object> strings = Lists.tabulate(2 * count, number -> "item " + number);
    ValueIds ids = numbered(strings.subList(0, count), STRING);
    Call encode =
        Call.of((in, context) -> ids.encode(in.get(0), context.batch(in.get(0))), lists(1, STRING));

    assertThat(encode.on(strings))
        .isEqualTo(Lists.tabulate(2 * count, number -> number < count ? number + 2L : 1L));
  }

  @SuppressWarnings("unchecked")
  static <T> T deserializedCopy(T table) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(table);
      out.flush();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException failure) {
      throw new AssertionError(failure);
    }
  }

  private static List<Object> distinct(Generator random, Field type) {
    return random.listOf(random.between(1, 20), () -> random.present(type)).stream()
        .distinct()
        .toList();
  }

  static ValueIds numbered(List<Object> values, Field type) {
    ValueIds.Numbering numbering = new ValueIds.Numbering(type.equals(STRING));
    for (Object value : values) {
      if (value instanceof String string) {
        numbering.add(string.getBytes(UTF_8));
      } else {
        numbering.add((Long) value);
      }
    }
    ValueIds ids = numbering.finish();
    assertThat(ids.values()).isEqualTo(values);
    return ids;
  }

  private static Object nested(Generator random, int depth, Supplier<Object> leaf) {
    if (random.oneIn(10)) {
      return null;
    }
    return depth == 0
        ? leaf.get()
        : random.listOf(random.between(0, 4), () -> nested(random, depth - 1, leaf));
  }

  private static Object mapLeaves(Object value, UnaryOperator<Object> function) {
    if (value instanceof List) {
      return Lists.map(value, inner -> mapLeaves(inner, function));
    }
    return value == null ? null : function.apply(value);
  }
}
