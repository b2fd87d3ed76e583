package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Random segments, and which entries they hold. */
public final class Segmentation {
  private Segmentation() {}

  public static List<Object> lengths(Generator random) {
    return random.indices(random.oneIn(10) ? random.size() : random.between(0, 4), 4);
  }

  /** Returns the sum of lengths, good or bad. */
  public static int total(List<Object> lengths) {
    return lengths.stream()
        .mapToInt(length -> length == null ? 0 : Math.max(0, ((Long) length).intValue()))
        .sum();
  }

  /** Returns ids of which some are negative, and now and then one is NULL or is too large. */
  public static List<Object> ids(Generator random, int count, int segments) {
    return Lists.map(
        random.indices(count, segments - 1),
        id -> random.oneIn(6) ? (Object) (long) random.between(-100, -1) : id);
  }

  public static List<Object> idsOfRuns(Object lengths) {
    List<Object> ids = new ArrayList<>();
    List<Integer> runs = Refusal.naturals(lengths);
    for (int run = 0; run < runs.size(); run++) {
      ids.addAll(Collections.nCopies(runs.get(run), (long) run));
    }
    return ids;
  }

  public static List<Object> oneSegment(Object data) {
    return Collections.nCopies(list(data).size(), 0L);
  }

  public static void requireIds(List<Object> data, List<Object> ids, int segments) {
    require(data.size() == ids.size());
    require(ids.stream().allMatch(id -> id != null && (Long) id < segments));
  }

  /** Returns the positions of a segment's entries that are not NULL. */
  public static List<Integer> members(List<Object> data, List<Object> ids, long segment) {
    return IntStream.range(0, data.size())
        .filter(i -> data.get(i) != null && (Long) ids.get(i) == segment)
        .boxed()
        .toList();
  }
}
