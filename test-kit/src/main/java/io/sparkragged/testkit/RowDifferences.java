package io.sparkragged.testkit;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Puts the first difference between two lists of {@link Values#plain} rows into words. */
record RowDifferences(
    Comparison comparison, StructType schema, List<Object> expected, List<Object> actual) {

  @Nullable String firstInOrder() {
    int common = Math.min(expected.size(), actual.size());
    for (int row = 0; row < common; row++) {
      Comparison.Difference difference = between(row, row);
      if (difference != null) {
        return describe("row " + row, difference, row, row);
      }
    }
    if (expected.size() == actual.size()) {
      return null;
    }
    return expected.size() > common ? missing(common) : surplus(common);
  }

  @Nullable String firstInAnyOrder() {
    Pairing pairing =
        new Pairing(hashes(expected), hashes(actual), (one, other) -> between(one, other) == null);
    int unpaired = pairing.firstUnpairedExpected();
    List<Integer> left = pairing.unpairedActual();
    if (unpaired < 0) {
      return left.isEmpty() ? null : surplus(left.get(0));
    } else if (left.isEmpty()) {
      return missing(unpaired);
    }
    int nearest = Collections.max(left, Comparator.comparing(row -> equalColumns(unpaired, row)));
    return describe(
        "expected row %d has no match; the nearest is actual row %d".formatted(unpaired, nearest),
        Objects.requireNonNull(between(unpaired, nearest)),
        unpaired,
        nearest);
  }

  private Comparison.@Nullable Difference between(int expectedRow, int actualRow) {
    return comparison.first(expected.get(expectedRow), actual.get(actualRow), schema);
  }

  private int[] hashes(List<Object> rows) {
    return rows.stream().mapToInt(comparison::hash).toArray();
  }

  private long equalColumns(int expectedRow, int actualRow) {
    List<?> wanted = ((Values.Struct) expected.get(expectedRow)).fields();
    List<?> found = ((Values.Struct) actual.get(actualRow)).fields();
    return IntStream.range(0, Math.min(wanted.size(), found.size()))
        .filter(
            i -> comparison.first(wanted.get(i), found.get(i), schema.apply(i).dataType()) == null)
        .count();
  }

  private String describe(
      String where, Comparison.Difference difference, int expectedRow, int actualRow) {
    return where
        + difference.path().replaceFirst("^\\.", ", at ")
        + ": "
        + difference.reason().get()
        + "\n  expected: "
        + Values.spell(expected.get(expectedRow))
        + "\n    actual: "
        + Values.spell(actual.get(actualRow))
        + (expected.size() == actual.size() ? "" : "\n" + counts());
  }

  private String missing(int row) {
    return counts() + "; expected row " + row + " is missing: " + Values.spell(expected.get(row));
  }

  private String surplus(int row) {
    return counts() + "; row " + row + " is not expected: " + Values.spell(actual.get(row));
  }

  private String counts() {
    return "expected " + expected.size() + " rows but there were " + actual.size();
  }
}
