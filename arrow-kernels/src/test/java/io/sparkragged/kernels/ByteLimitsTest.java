package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Lists.tabulate;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.DirtyAllocator;
import io.sparkragged.kernels.testing.Lists;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Small arguments that ask for results past Arrow's 32-bit offsets. */
class ByteLimitsTest {
  private static final String TEXT = "x".repeat(10_000);
  private static final List<Object> EMPTY = List.of();

  /** A call, and the row that makes it put out a given number of long strings. */
  record Amplifier(Call call, IntFunction<List<Object>> row) {}

  static Stream<Named<Amplifier>> amplifiers() {
    Field texts = lists(1, STRING);
    return Stream.of(
        amplifier(
            "tile",
            Call.of(
                (in, context) -> LengthsTile.tile(in.list(0), in.list(1), context),
                texts,
                lists(1, INT)),
            copies -> Lists.of(Lists.of(TEXT), Lists.of((long) copies))),
        amplifier(
            "repeat",
            Call.of((in, context) -> LengthsTile.repeat(in.get(0), in.get(1), context), texts, INT),
            copies -> Lists.of(Lists.of(TEXT), (long) copies)),
        amplifier(
            "fill",
            Call.of(
                (in, context) -> FillEmptyRows.fill(in.list(0), in.get(1), context),
                lists(2, STRING),
                STRING),
            copies -> Lists.of(Collections.nCopies(copies, EMPTY), TEXT)),
        amplifier(
            "fillRagged",
            Call.of(
                (in, context) ->
                    FillEmptyRowsByIndex.fillRagged(
                        in.list(0), in.list(1), in.get(2), in.get(3), context),
                lists(1, INT),
                texts,
                INT,
                STRING),
            copies -> Lists.of(EMPTY, EMPTY, (long) copies, TEXT)),
        amplifier(
            "fillSparse",
            Call.of(
                (in, context) ->
                    FillEmptyRowsByIndex.fillSparse(
                        in.list(0), in.list(1), in.list(2), in.get(3), context),
                lists(2, INT),
                texts,
                lists(1, INT),
                STRING),
            copies -> Lists.of(EMPTY, EMPTY, Lists.of((long) copies), TEXT)),
        amplifier(
            "tileGradient",
            Call.of(
                (in, context) -> LengthsTile.tileGradient(in.list(0), in.list(1), context),
                lists(2, DOUBLE),
                lists(1, INT)),
            copies ->
                Lists.of(
                    Lists.of(Collections.nCopies(1250, 1.0)),
                    tabulate(copies, run -> run == 0 ? 1L : 0L))));
  }

  @ParameterizedTest
  @MethodSource("amplifiers")
  void aRowPastTheByteLimitIsBad(Amplifier amplifier) {
    List<Object> small = amplifier.row().apply(2);
    List<List<Object>> rows = List.of(small, amplifier.row().apply(220_000), small);
    UnaryOperator<KernelContext> anyCount =
        context -> context.withMaxRowElements(Integer.MAX_VALUE);
    try (DirtyAllocator allocator = new DirtyAllocator()) {
      assertThatThrownBy(
              () -> amplifier.call().apply(rows, anyCount.apply(KernelContext.of(allocator)), null))
          .hasMessageContaining("a row can hold only")
          .isInstanceOfSatisfying(RaggedException.class, e -> assertThat(e.row()).isEqualTo(1));
      assertThat(allocator.allocations()).isZero();
    }
    Object result = amplifier.call().on(small.toArray());
    assertThat(amplifier.call().run(rows, context -> anyCount.apply(context).withNullOnError()))
        .containsExactly(result, null, result);
  }

  @ParameterizedTest
  @MethodSource("amplifiers")
  void aBatchIsRefusedAtTheRowThatPassesItsLimit(Amplifier amplifier) {
    List<List<Object>> rows = Collections.nCopies(5, amplifier.row().apply(10));
    assertThatThrownBy(
            () -> amplifier.call().run(rows, context -> context.withMaxBatchBytes(350_000)))
        .isInstanceOfSatisfying(
            BatchTooLargeException.class, e -> assertThat(e.rowsThatFit()).isEqualTo(3));
  }

  @Test
  void aBatchPastArrowsOffsetsIsRefusedWithoutAnyLimitSet() {
    Call repeat =
        Call.of((in, context) -> LengthsTile.repeat(in.get(0), in.get(1), context), STRING, INT);
    List<List<Object>> rows = Collections.nCopies(3, Lists.of(TEXT, 80_000L));
    assertThatThrownBy(() -> repeat.run(rows, context -> context))
        .isInstanceOfSatisfying(
            BatchTooLargeException.class, e -> assertThat(e.rowsThatFit()).isEqualTo(2));
  }

  private static Named<Amplifier> amplifier(String name, Call call, IntFunction<List<Object>> row) {
    return Named.of(name, new Amplifier(call, row));
  }
}
