package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;

import io.sparkragged.kernels.Keep;
import io.sparkragged.kernels.Side;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The references for padding, cutting, masking and stripping. */
public final class PlainPadding {

  private PlainPadding() {}

  public static Object pad(List<Object> row, Side side, Keep keep) {
    if (row.get(1) == null) {
      return null;
    }
    int length = natural(row.get(1));
    return padded(
        cut(row.get(0) == null ? List.of() : row.get(0), length, keep), length, row.get(2), side);
  }

  public static Object padAxes(List<Object> row, int axes, Side side, Keep keep) {
    if (row.get(1) == null) {
      return null;
    }
    List<Integer> lengths = Refusal.naturals(row.get(1));
    Refusal.require(lengths.size() == axes);
    return padAxes(row.get(0), lengths, row.get(2), side, keep);
  }

  private static Object padAxes(
      Object values, List<Integer> lengths, Object pad, Side side, Keep keep) {
    List<Integer> inner = lengths.subList(1, lengths.size());
    Object outer =
        pad(Lists.of(values, (long) lengths.get(0), inner.isEmpty() ? pad : null), side, keep);
    return inner.isEmpty()
        ? outer
        : Lists.map(outer, each -> padAxes(each, inner, pad, side, keep));
  }

  public static Object truncate(List<Object> row, Keep keep) {
    return row.contains(null) ? null : cut(row.get(0), natural(row.get(1)), keep);
  }

  public static Object mask(List<Object> row, Side side) {
    if (row.get(1) == null) {
      return null;
    }
    int length = natural(row.get(1));
    int count = row.get(0) == null ? 0 : (int) Math.max(0, Math.min(length, (Long) row.get(0)));
    return padded(Lists.tabulate(count, i -> true), length, false, side);
  }

  public static Object strip(List<Object> row, Side side) {
    return row.get(0) == null ? null : stripped(row.get(0), row.get(1), side);
  }

  private static List<Object> cut(Object values, int length, Keep keep) {
    List<Object> kept = new ArrayList<>(list(values));
    while (kept.size() > length) {
      kept.remove(keep == Keep.FIRST ? kept.size() - 1 : 0);
    }
    return kept;
  }

  private static List<Object> padded(List<Object> values, int length, Object pad, Side side) {
    while (values.size() < length) {
      values.add(side == Side.LEFT ? 0 : values.size(), pad);
    }
    return values;
  }

  private static List<Object> stripped(Object values, Object pad, Side side) {
    List<Object> rest = new ArrayList<>(list(values));
    while (!rest.isEmpty()) {
      int end = side == Side.LEFT ? 0 : rest.size() - 1;
      if (!Objects.equals(Lists.withUnsignedZeros(rest.get(end)), Lists.withUnsignedZeros(pad))) {
        break;
      }
      rest.remove(end);
    }
    return rest;
  }
}
