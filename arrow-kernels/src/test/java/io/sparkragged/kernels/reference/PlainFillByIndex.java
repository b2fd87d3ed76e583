package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Lists.tabulate;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Refusal.naturals;
import static io.sparkragged.kernels.testing.Refusal.require;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Sums;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.Field;

/** The references for filling a tensor that is given by indices, and for the gradient. */
public final class PlainFillByIndex {
  public static final List<String> RAGGED_FIELDS = fields("output_value_rowids");
  public static final List<String> SPARSE_FIELDS = fields("output_indices");
  public static final List<String> GRADIENT_FIELDS = List.of("d_values", "d_default_value");

  private PlainFillByIndex() {}

  public static Object ragged(List<Object> row) {
    return row.subList(0, 3).contains(null) ? null : filledRagged(row);
  }

  public static Object sparse(List<Object> row) {
    return row.subList(0, 3).contains(null)
        ? null
        : filled(list(row.get(0)), list(row.get(1)), naturals(row.get(2)), row.get(3));
  }

  public static Object gradient(List<Object> row, int rank, Field number) {
    return row.contains(null)
        ? null
        : gradientOf(naturals(row.get(0)), list(row.get(1)), rank, number);
  }

  private static List<String> fields(String indices) {
    return List.of(indices, "output_values", "empty_row_indicator", "reverse_index_map");
  }

  /** The ragged fill is the sparse one at rank 1. */
  private static Object filledRagged(List<Object> row) {
    Map<String, Object> sparse =
        filled(
            map(row.get(0), id -> Lists.of(id)),
            list(row.get(1)),
            List.of(natural(row.get(2))),
            row.get(3));
    sparse.put(
        "output_value_rowids", map(sparse.remove("output_indices"), index -> list(index).get(0)));
    return sparse;
  }

  private static Map<String, Object> filled(
      List<Object> indices, List<Object> values, List<Integer> shape, Object filler) {
    require(!shape.isEmpty() && indices.size() == values.size());
    for (Object index : indices) {
      require(index != null && list(index).size() == shape.size());
      for (int axis = 0; axis < shape.size(); axis++) {
        require(natural(list(index).get(axis)) < shape.get(axis));
      }
    }
    List<Object> outputIndices = new ArrayList<>();
    List<Object> outputValues = new ArrayList<>();
    List<Object> isEmpty = new ArrayList<>();
    Object[] reverseMap = new Object[values.size()];
    for (int row = 0; row < shape.get(0); row++) {
      int before = outputValues.size();
      for (int i = 0; i < values.size(); i++) {
        if (natural(list(indices.get(i)).get(0)) == row) {
          reverseMap[i] = (long) outputValues.size();
          outputIndices.add(indices.get(i));
          outputValues.add(values.get(i));
        }
      }
      isEmpty.add(outputValues.size() == before);
      if (outputValues.size() == before) {
        List<Object> index = tabulate(shape.size(), axis -> 0L);
        index.set(0, (long) row);
        outputIndices.add(index);
        outputValues.add(filler);
      }
    }
    return Lists.struct(SPARSE_FIELDS, outputIndices, outputValues, isEmpty, Lists.of(reverseMap));
  }

  private static Object gradientOf(
      List<Integer> reverseMap, List<Object> gradient, int rank, Field number) {
    require(reverseMap.stream().allMatch(position -> position < gradient.size()));
    List<Object> others =
        tabulate(gradient.size(), i -> reverseMap.contains(i) ? null : gradient.get(i));
    return Lists.struct(
        GRADIENT_FIELDS,
        reverseMap.stream().map(gradient::get).toList(),
        new Sums(gradient, rank, number).of(others));
  }
}
