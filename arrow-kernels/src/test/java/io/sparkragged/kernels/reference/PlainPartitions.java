package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The references for row partitions, and for the way back to nested lists. */
public final class PlainPartitions {

  private PlainPartitions() {}

  public static Object describe(List<Object> row, Function<List<Integer>, List<Object>> partition) {
    return row.get(0) == null
        ? null
        : partition.apply(
            list(row.get(0)).stream()
                .map(entries -> entries == null ? 0 : list(entries).size())
                .toList());
  }

  public static Object fromLengths(List<Object> row) {
    return row.contains(null) ? null : split(list(row.get(0)), naturals(row.get(1)));
  }

  public static Object fromSplits(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    List<Integer> splits = naturals(row.get(1));
    require(!splits.isEmpty() && splits.get(0) == 0);
    return split(
        list(row.get(0)),
        IntStream.range(1, splits.size())
            .mapToObj(i -> splits.get(i) - splits.get(i - 1))
            .toList());
  }

  public static Object fromRowIds(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    List<Integer> ids = naturals(row.get(1));
    int height = natural(row.get(2));
    require(ids.equals(ids.stream().filter(id -> id < height).sorted().toList()));
    return split(
        list(row.get(0)),
        IntStream.range(0, height).mapToObj(id -> Collections.frequency(ids, id)).toList());
  }

  public static List<Object> lengthsOf(List<Integer> lengths) {
    return Lists.tabulate(lengths.size(), i -> (long) lengths.get(i));
  }

  public static List<Object> splitsOf(List<Integer> lengths) {
    return Lists.tabulate(lengths.size() + 1, i -> (long) sum(lengths.subList(0, i)));
  }

  public static List<Object> rowIdsOf(List<Integer> lengths) {
    List<Object> ids = new ArrayList<>();
    for (int i = 0; i < lengths.size(); i++) {
      ids.addAll(Collections.nCopies(lengths.get(i), (long) i));
    }
    return ids;
  }

  public static int sum(List<Integer> numbers) {
    return numbers.stream().mapToInt(Integer::intValue).sum();
  }

  private static List<Object> split(List<Object> values, List<Integer> lengths) {
    require(
        PlainPartitions.sum(lengths) == values.size()
            && lengths.stream().allMatch(length -> length >= 0));
    return Lists.tabulate(
        lengths.size(),
        i ->
            values.subList(
                PlainPartitions.sum(lengths.subList(0, i)),
                PlainPartitions.sum(lengths.subList(0, i + 1))));
  }
}
