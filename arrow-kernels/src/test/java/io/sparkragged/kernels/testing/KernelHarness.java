package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.arrow.vector.validate.ValidateVectorDataVisitor;
import org.junit.jupiter.api.DynamicTest;

/**
 * Checks a kernel against its reference in every way that it can be called. Return {@link #tests}
 * from a {@code @TestFactory}.
 *
 * <p>Arguments come with junk before and under their entries, and results are written to a {@link
 * DirtyAllocator} and must be valid by Arrow's own checks.
 */
public final class KernelHarness {
  private static final Object BAD = new Object();

  private final Generator random;
  private final Specification specification;
  private final DirtyAllocator allocator;
  private final KernelContext context;

  /** Junk under a NULL entry is moved with it, so it counts towards the limits. */
  private boolean withJunk = true;

  private KernelHarness(Generator random, Specification specification, DirtyAllocator allocator) {
    this.random = random;
    this.specification = specification;
    this.allocator = allocator;
    context = KernelContext.of(allocator);
  }

  public static Stream<DynamicTest> tests(Function<Generator, Specification> specify) {
    return Stream.of(
        test("good rows", specify, KernelHarness::goodRows),
        test("bad rows", specify, KernelHarness::badRows),
        test("selected rows", specify, KernelHarness::selectedRows),
        test("maxRowElements", specify, KernelHarness::elementLimit),
        test("maxBatchBytes", specify, KernelHarness::batchLimit),
        test("reusing a result", specify, KernelHarness::reuse),
        test("running out of memory", specify, KernelHarness::allocationFailure));
  }

  private static DynamicTest test(
      String name, Function<Generator, Specification> specify, Consumer<KernelHarness> mode) {
    Consumer<Generator> property =
        random -> {
          try (DirtyAllocator allocator = new DirtyAllocator()) {
            mode.accept(new KernelHarness(random, specify.apply(random), allocator));
          }
        };
    return DynamicTest.dynamicTest(name, () -> Seeds.forEach(name, property));
  }

  private void goodRows() {
    assertResults(List.of(), context, Integer.MAX_VALUE);
    assertResults(good(rows()), context, Integer.MAX_VALUE);
  }

  private void badRows() {
    assertBothErrorModes(rows(), context, Integer.MAX_VALUE);
  }

  private void selectedRows() {
    List<List<Object>> rows = rows();
    List<Boolean> selected = rows.stream().map(row -> !random.oneIn(3)).toList();
    List<Object> expected = new ArrayList<>();
    for (int row = 0; row < rows.size(); row++) {
      expected.add(selected.get(row) ? expected(rows.get(row), Integer.MAX_VALUE) : null);
    }
    List<Integer> refused = new ArrayList<>();
    KernelContext selecting =
        context.withSelectedRows(selected::get).withBadRowHandler((why, row) -> refused.add(row));
    try (FieldVector result = apply(rows, selecting)) {
      List<Object> actual = new ArrayList<>(Vectors.read(result));
      refused.forEach(row -> assertThat(actual.set(row, BAD)).isNull());
      assertThat(actual).isEqualTo(expected);
    }
  }

  private void elementLimit() {
    withJunk = false;
    List<List<Object>> rows = rows();
    Object result = expected(rows.get(random.between(0, rows.size() - 1)), Integer.MAX_VALUE);
    int limit = Math.max(1, Lists.mostElements(result) - random.between(0, 1));
    assertBothErrorModes(rows, context.withMaxRowElements(limit), limit);
  }

  private void batchLimit() {
    withJunk = false;
    List<List<Object>> rows = rows();
    int limit = random.oneOf(1, 500, 5000);
    KernelContext limited = context.withNullOnError().withMaxBatchBytes(limit);
    int before = allocator.allocations();
    try (FieldVector result = apply(rows, limited)) {
      assertHolds(result, rows, Integer.MAX_VALUE);
      if (rows.stream().skip(1).anyMatch(row -> orNull(expected(row, Integer.MAX_VALUE)) != null)) {
        assertThat(limit).as("the bytes that several results fit into").isGreaterThan(1);
      }
    } catch (BatchTooLargeException e) {
      assertThat(allocator.allocations()).isEqualTo(before);
      assertThat(e.rowsThatFit()).isBetween(1, rows.size() - 1);
      assertResults(rows.subList(0, e.rowsThatFit()), limited, Integer.MAX_VALUE);
    }
  }

  private void reuse() {
    try (FieldVector result = specification.resultType().createVector(allocator)) {
      KernelContext reusing = context.reusing(result).withNullOnError();
      for (int batch = 0; batch < 4; batch++) {
        List<List<Object>> rows = random.oneIn(6) ? List.of() : rows();
        if (random.oneIn(3)) {
          allocator.runOutAfter(random.between(0, 5));
          try {
            assertHolds(apply(rows, reusing), rows, Integer.MAX_VALUE);
          } catch (OutOfMemoryException expected) {
            // The vector must still serve the call that follows.
          }
          allocator.runOutAfter(1_000_000);
        }
        assertThat(apply(rows, reusing)).isSameAs(result);
        assertHolds(result, rows, Integer.MAX_VALUE);
        if (random.oneIn(5)) {
          result.clear();
        }
      }
    }
  }

  private void allocationFailure() {
    List<List<Object>> rows = good(rows());
    // Without junk, both calls allocate equally often.
    specification.call().apply(rows, context, null).close();
    allocator.runOutAfter(random.between(0, allocator.allocations() - 1));
    assertThatThrownBy(() -> specification.call().apply(rows, context, null))
        .isInstanceOf(OutOfMemoryException.class);
  }

  private void assertBothErrorModes(List<List<Object>> rows, KernelContext strict, int limit) {
    int firstBad = map(rows, row -> expected(list(row), limit)).indexOf(BAD);
    if (firstBad < 0) {
      assertResults(rows, strict, limit);
    } else {
      assertThatThrownBy(() -> apply(rows, strict).close(), "%s", rows.get(firstBad))
          .isInstanceOfSatisfying(
              RaggedException.class,
              e -> assertThat(e.row()).as(e.getMessage()).isEqualTo(firstBad));
      assertThat(allocator.allocations()).as("allocations before a refusal").isZero();
    }
    assertResults(rows, strict.withNullOnError(), limit);
  }

  private void assertResults(List<List<Object>> rows, KernelContext options, int limit) {
    try (FieldVector result = apply(rows, options)) {
      assertHolds(result, rows, limit);
    }
  }

  private void assertHolds(FieldVector result, List<List<Object>> rows, int limit) {
    // Arrow's third validator, of types, refuses every MapVector; the next line checks the type.
    result.accept(new ValidateVectorBufferVisitor(), null);
    result.accept(new ValidateVectorDataVisitor(), null);
    assertThat(Types.describe(result.getField()))
        .isEqualTo(Types.describe(specification.resultType()));
    List<Object> actual = Vectors.read(result);
    assertThat(actual).hasSameSizeAs(rows);
    for (int row = 0; row < rows.size(); row++) {
      List<Object> arguments = rows.get(row);
      assertThat(actual.get(row))
          .as(() -> "the result for " + arguments)
          .isEqualTo(orNull(expected(arguments, limit)));
    }
  }

  private FieldVector apply(List<List<Object>> rows, KernelContext options) {
    return specification.call().apply(rows, options, withJunk && !random.oneIn(4) ? random : null);
  }

  private List<List<Object>> rows() {
    int count = random.oneIn(15) ? random.between(60, 70) : random.between(1, 8);
    return Stream.generate(specification.rows())
        .limit(count)
        .map(row -> map(row, argument -> random.oneIn(15) ? null : argument))
        .toList();
  }

  private List<List<Object>> good(List<List<Object>> rows) {
    return rows.stream().filter(row -> !BAD.equals(expected(row, Integer.MAX_VALUE))).toList();
  }

  private Object expected(List<Object> row, int limit) {
    try {
      Object result = specification.reference().apply(row);
      return limit < Integer.MAX_VALUE && Lists.mostElements(result) > limit ? BAD : result;
    } catch (Refusal e) {
      return BAD;
    }
  }

  private static Object orNull(Object result) {
    return BAD.equals(result) ? null : result;
  }
}
