package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Sums;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** The references for tiling and its gradients. */
public final class PlainTile {

  private PlainTile() {}

  public static Object tile(List<Object> row) {
    return row.contains(null) ? null : tiled(list(row.get(0)), naturals(row.get(1)));
  }

  public static Object repeat(List<Object> row) {
    return row.contains(null) ? null : Collections.nCopies(natural(row.get(1)), row.get(0));
  }

  public static Object tileGradient(List<Object> row, int rank, Field number) {
    return row.contains(null)
        ? null
        : runSums(list(row.get(0)), naturals(row.get(1)), rank, number);
  }

  public static Object repeatGradient(List<Object> row, int rank, Field number) {
    return row.contains(null)
        ? null
        : runSums(list(row.get(0)), List.of(natural(row.get(1))), rank, number).get(0);
  }

  private static Object tiled(List<Object> data, List<Integer> lengths) {
    require(data.size() == lengths.size());
    List<Object> result = new ArrayList<>();
    for (int i = 0; i < data.size(); i++) {
      result.addAll(Collections.nCopies(lengths.get(i), data.get(i)));
    }
    return result;
  }

  private static List<Object> runSums(
      List<Object> gradient, List<Integer> lengths, int rank, Field number) {
    require(lengths.stream().mapToInt(length -> length).sum() == gradient.size());
    Sums sums = new Sums(gradient, rank, number);
    List<Object> result = new ArrayList<>();
    int from = 0;
    for (int length : lengths) {
      result.add(sums.of(gradient.subList(from, from + length)));
      from += length;
    }
    return result;
  }
}
