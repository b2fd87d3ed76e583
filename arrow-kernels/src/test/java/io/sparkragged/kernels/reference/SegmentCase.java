package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;
import static io.sparkragged.kernels.testing.Types.lists;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Reductions;
import io.sparkragged.kernels.testing.Sums;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;

/** One choice of reduction and types, with the reference for each way to give segments. */
public record SegmentCase(Reduction op, int rank, Field number) {
  public static SegmentCase of(Generator random) {
    return new SegmentCase(
        random.oneOf(Reduction.values()), random.between(0, 2), random.numberType());
  }

  public Field dataType() {
    return lists(rank + 1, number);
  }

  public Field entryType() {
    return lists(rank, Reductions.resultType(op, number));
  }

  public Object byIds(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    List<Object> ids = list(row.get(1));
    long segments =
        ids.stream().mapToLong(id -> id == null ? 0 : (Long) id + 1).reduce(0, Math::max);
    return reference(list(row.get(0)), ids, (int) segments);
  }

  public Object byCountedIds(List<Object> row) {
    return row.contains(null)
        ? null
        : reference(list(row.get(0)), list(row.get(1)), natural(row.get(2)));
  }

  public Object byLengths(List<Object> row) {
    return row.contains(null)
        ? null
        : reference(list(row.get(0)), Segmentation.idsOfRuns(row.get(1)), list(row.get(1)).size());
  }

  public Object wholeRow(List<Object> row) {
    return row.contains(null)
        ? null
        : reference(list(row.get(0)), Segmentation.oneSegment(row.get(0)), 1).get(0);
  }

  private List<Object> reference(List<Object> data, List<Object> ids, int segments) {
    Segmentation.requireIds(data, ids, segments);
    Object shaped = new Sums(data, rank, number).of(List.of());
    Field type = Reductions.resultType(op, number);
    return Lists.tabulate(
        segments,
        segment ->
            shaped == null
                ? null
                : Reductions.cellByCell(
                    shaped,
                    Segmentation.members(data, ids, segment).stream().map(data::get).toList(),
                    numbers -> Reductions.reduce(op, numbers, type)));
  }
}
