package io.sparkragged.internal.job;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How many rows of a list column have each length. That makes every figure exact, and it stays
 * small: n different lengths take about n * n / 2 entries of data.
 */
final class Lengths {
  static final List<Integer> PERCENTILES = List.of(50, 75, 90, 95, 99);
  private static final int BARS = 10;

  final String column;
  final String type;
  private final NavigableMap<Integer, Long> rowsByLength = new TreeMap<>();
  private long nulls;
  private long lists;
  private long entries;

  /** The rows whose length lies between two bounds, both included. */
  record Bar(int from, int to, long rows) {}

  /** What {@code pad_sequence} would do at one length, as shares from 0 to 1. */
  record Fit(int length, double rowsCut, double entriesCut, double padding) {}

  Lengths(String column, String type) {
    this.column = column;
    this.type = type;
  }

  void add(@Nullable Integer length, long rows) {
    if (length == null) {
      nulls += rows;
      return;
    }
    rowsByLength.merge(length, rows, Long::sum);
    lists += rows;
    entries += length * rows;
  }

  long rows() {
    return lists + nulls;
  }

  long nulls() {
    return nulls;
  }

  long empties() {
    return rowsByLength.getOrDefault(0, 0L);
  }

  long entries() {
    return entries;
  }

  /** Without a row that is not NULL, there is no shortest, longest, mean or percentile. */
  boolean hasLists() {
    return lists > 0;
  }

  int shortest() {
    return rowsByLength.firstKey();
  }

  int longest() {
    return rowsByLength.lastKey();
  }

  double mean() {
    return share(entries, lists);
  }

  /** The least length that this share of the lists does not exceed. */
  int percentile(int percent) {
    long seen = 0;
    for (Map.Entry<Integer, Long> length : rowsByLength.entrySet()) {
      seen += length.getValue();
      if (seen * 100 >= lists * percent) {
        return length.getKey();
      }
    }
    return longest();
  }

  /** Bars of equal width, or of doubling width where a long tail would squeeze most rows in one. */
  List<Bar> histogram() {
    List<Bar> bars = new ArrayList<>();
    if (!hasLists()) {
      return bars;
    }
    long width = ((long) longest() - shortest()) / BARS + 1;
    boolean doubling = width > 1 && percentile(50) < shortest() + width;
    for (long from = shortest(); from <= longest(); ) {
      long next = doubling ? Math.max(1, 2 * Long.highestOneBit(from)) : from + width;
      int to = (int) Math.min(next - 1, longest());
      Collection<Long> counts = rowsByLength.subMap((int) from, true, to, true).values();
      bars.add(new Bar((int) from, to, counts.stream().mapToLong(Long::longValue).sum()));
      from = next;
    }
    return bars;
  }

  /** The fit of each given length or, without any, of the percentiles and the longest. */
  List<Fit> fits(List<Integer> given) {
    Stream<Integer> candidates =
        given.isEmpty() && hasLists()
            ? Stream.concat(PERCENTILES.stream().map(this::percentile), Stream.of(longest()))
            : given.stream();
    return candidates.filter(length -> length > 0).distinct().sorted().map(this::fit).toList();
  }

  private Fit fit(int length) {
    long rowsCut = 0;
    long entriesCut = 0;
    for (Map.Entry<Integer, Long> longer : rowsByLength.tailMap(length, false).entrySet()) {
      rowsCut += longer.getValue();
      entriesCut += (longer.getKey() - length) * longer.getValue();
    }
    double places = (double) rows() * length;
    return new Fit(
        length,
        share(rowsCut, rows()),
        share(entriesCut, entries),
        places == 0 ? 0 : (places - (entries - entriesCut)) / places);
  }

  static double share(long part, long whole) {
    return whole == 0 ? 0 : (double) part / whole;
  }
}
