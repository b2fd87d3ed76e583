package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Lists.tabulate;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The references for both forms of reversing. */
public final class PlainReverse {

  private PlainReverse() {}

  public static Object reverse(List<Object> row, int axis) {
    return row.contains(null) ? null : reversed(row.get(0), axis - 1, natural(row.get(1)));
  }

  public static Object reverseTensor(List<Object> row, int sequenceAxis, int batchAxis) {
    return row.contains(null)
        ? null
        : reversedTensor(row.get(0), naturals(row.get(1)), sequenceAxis, batchAxis);
  }

  private static Object reversed(Object value, int axis, int length) {
    if (value == null) {
      return null;
    } else if (axis > 0) {
      return map(value, inner -> reversed(inner, axis - 1, length));
    }
    List<Object> result = new ArrayList<>(list(value));
    require(length <= result.size());
    Collections.reverse(result.subList(0, length));
    return result;
  }

  private static Object reversedTensor(
      Object value, List<Integer> lengths, int sequenceAxis, int batchAxis) {
    if (value == null) {
      return null;
    } else if (sequenceAxis > 0 && batchAxis > 0) {
      return map(value, inner -> reversedTensor(inner, lengths, sequenceAxis - 1, batchAxis - 1));
    }
    List<Object> entries = list(value);
    if (batchAxis == 0) {
      require(entries.size() == lengths.size());
      return tabulate(
          entries.size(), i -> reversed(entries.get(i), sequenceAxis - 1, lengths.get(i)));
    }
    require(lengths.stream().allMatch(length -> length <= entries.size()));
    List<Object> level = entries;
    for (int axis = 1; axis <= batchAxis && !level.isEmpty(); axis++) {
      require(level.stream().allMatch(Objects::nonNull));
      int size = axis == batchAxis ? lengths.size() : list(level.get(0)).size();
      require(level.stream().allMatch(inner -> list(inner).size() == size));
      level = level.stream().flatMap(inner -> list(inner).stream()).toList();
    }
    return tabulate(entries.size(), step -> atStep(entries, step, lengths, batchAxis));
  }

  /** Builds one step of the result from the same part of every step of the input. */
  private static Object atStep(List<Object> steps, int step, List<Integer> lengths, int batchAxis) {
    return tabulate(
        list(steps.get(step)).size(),
        position -> {
          List<Object> parts = map(steps, part -> list(part).get(position));
          return batchAxis > 1
              ? atStep(parts, step, lengths, batchAxis - 1)
              : list(reversed(parts, 0, lengths.get(position))).get(step);
        });
  }
}
