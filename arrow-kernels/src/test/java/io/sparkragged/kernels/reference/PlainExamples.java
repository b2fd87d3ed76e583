package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;

import io.sparkragged.kernels.Anchor;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;

/** The references for slices, chunks, next-item examples, sessions and ranges. */
public final class PlainExamples {
  public static final List<String> FIELDS = List.of("position", "history", "target");

  private PlainExamples() {}

  public static Object slice(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    List<Object> values = list(row.get(0));
    long start = (Long) row.get(1);
    long stop = row.size() > 2 ? (Long) row.get(2) : Long.MAX_VALUE;
    List<Object> slice = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      int fromEnd = i - values.size();
      if ((start < 0 ? fromEnd : i) >= start && (stop < 0 ? fromEnd : i) < stop) {
        slice.add(values.get(i));
      }
    }
    return slice;
  }

  public static Object chunks(List<Object> row, Anchor anchor) {
    if (row.contains(null)) {
      return null;
    } else if (anchor == Anchor.END) {
      Object mirrored =
          chunks(Lists.of(reversed(row.get(0)), row.get(1), row.get(2)), Anchor.START);
      return reversed(Lists.map(mirrored, PlainExamples::reversed));
    }
    List<Object> values = list(row.get(0));
    int size = natural(row.get(1));
    int overlap = natural(row.get(2));
    Refusal.require(overlap < size);
    List<Object> chunks = new ArrayList<>();
    for (int start = 0, end = 0; end < values.size(); start += size - overlap) {
      end = Math.min(values.size(), start + size);
      chunks.add(values.subList(start, end));
    }
    return chunks;
  }

  /** The row has the values, the two lengths, and then those of the others that it has. */
  public static Object examples(List<Object> row, boolean hasTimes, boolean hasLast) {
    if (row.contains(null)) {
      return null;
    }
    List<Object> values = list(row.get(0));
    int maxLength = natural(row.get(1));
    int minLength = natural(row.get(2));
    List<BigDecimal> times =
        times(hasTimes ? row.get(3) : Lists.tabulate(values.size(), i -> i), values.size());
    List<Object> examples = new ArrayList<>();
    for (int position = 0; position < values.size(); position++) {
      List<Object> earlier = new ArrayList<>();
      for (int other = 0; other < values.size(); other++) {
        if (times.get(other).compareTo(times.get(position)) < 0) {
          earlier.add(values.get(other));
        }
      }
      if (earlier.size() >= minLength) {
        examples.add(
            Lists.struct(FIELDS, (long) position, last(earlier, maxLength), values.get(position)));
      }
    }
    return hasLast ? last(examples, natural(row.get(row.size() - 1))) : examples;
  }

  public static Object sessions(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    List<Object> values = list(row.get(0));
    List<BigDecimal> times = times(row.get(1), values.size());
    BigDecimal gap = new BigDecimal(row.get(2).toString());
    Refusal.require(gap.signum() > 0);
    List<List<Object>> sessions = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (i == 0 || times.get(i).compareTo(times.get(i - 1).add(gap)) > 0) {
        sessions.add(new ArrayList<>());
      }
      sessions.get(sessions.size() - 1).add(values.get(i));
    }
    return sessions;
  }

  public static Object range(List<Object> row) {
    return row.contains(null)
        ? null
        : Refusal.naturals(row.get(0)).stream()
            .flatMap(length -> LongStream.range(0, length).boxed())
            .toList();
  }

  private static List<BigDecimal> times(Object given, int count) {
    Refusal.require(list(given).size() == count && !list(given).contains(null));
    List<BigDecimal> times =
        list(given).stream().map(each -> new BigDecimal(each.toString())).toList();
    Refusal.require(times.equals(times.stream().sorted().toList()));
    return times;
  }

  private static List<Object> last(List<Object> values, int count) {
    return values.subList(Math.max(0, values.size() - count), values.size());
  }

  private static List<Object> reversed(Object values) {
    List<Object> reversed = new ArrayList<>(list(values));
    Collections.reverse(reversed);
    return reversed;
  }
}
