package io.sparkragged.frame;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.IndexedSlices;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.support.Results;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Shorthands for the tests of operations on DataFrames. */
final class Frames {
  private Frames() {}

  /** The rows as text, ordered by the first column. */
  static List<String> sorted(Dataset<Row> rows) {
    return Results.of(rows.orderBy(TypedColumn.quote(rows.columns()[0])));
  }

  static List<String> sorted(IndexedSlices slices) {
    return sorted(slices.rows());
  }

  static void assertFails(ThrowingCallable query, String... words) {
    io.sparkragged.support.Failures.assertFails(words[0], query, List.of(words));
  }

  static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(words);
  }

  /** All numbers in nested arrays, in order. */
  static double[] numbers(Object value) {
    return value instanceof Number number
        ? new double[] {number.doubleValue()}
        : Results.entries(value).stream()
            .flatMapToDouble(entry -> Arrays.stream(numbers(entry)))
            .toArray();
  }
}
