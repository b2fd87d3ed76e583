package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.SliceBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesBuilder;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.FieldVector;

/**
 * Adds up the IndexedSlices of each group. Each index of each group is a segment, so the cost
 * follows the touched rows and not the height of the dense tensor.
 */
public final class SlicesAccumulator implements GroupedAccumulator {
  private static final int BYTES_PER_GROUP = 192;
  private static final int BYTES_PER_SEGMENT = 80;

  private final int rank;
  private final Reduction reduction;
  private final NumberType resultType;
  private final SegmentAccumulator segments;
  private final List<Group> groups = new ArrayList<>();
  private int segmentCount;

  private static final class Group {
    final Map<Long, Integer> segmentOfIndex = new HashMap<>();
    long[] denseShape = {};
    long rows;
  }

  /** Takes slices of the given rank. A mean divides by the number of a group's rows. */
  public SlicesAccumulator(int rank, Reduction reduction, NumberType resultType) {
    this.rank = rank;
    this.reduction = reduction;
    this.resultType = resultType;
    segments = new SegmentAccumulator("values", rank, reduction, resultType);
  }

  @Override
  public void ensureGroups(int count) {
    while (groups.size() < count) {
      groups.add(new Group());
    }
  }

  @Override
  public void add(Column[] inputs, int[] groupOfRow) {
    IndexedSlicesColumn slices = IndexedSlicesColumn.of(inputs[0]);
    GroupedAccumulator.forEachRow(
        inputs[0],
        row -> {
          if (groupOfRow[row] != NO_GROUP && !slices.isNull(row)) {
            add(groups.get(groupOfRow[row]), slices, row);
          }
        });
  }

  private void add(Group group, IndexedSlicesColumn slices, int row) {
    slices.check(row);
    Column shapes = slices.denseShapes();
    countRows(group, 1, axis -> shapes.elements().integer(shapes.start(row) + axis));
    int first = slices.values().rows().start(row);
    for (int position = 0; position < slices.count(row); position++) {
      if (!slices.values().isNull(first + position)) {
        segments.add(
            segment(group, slices.index(row, position)), slices.values(), first + position);
      }
    }
  }

  @Override
  public byte[] state(int number) {
    Group group = groups.get(number);
    long bytes = Long.BYTES * (1L + group.denseShape.length);
    for (int segment : group.segmentOfIndex.values()) {
      bytes += Long.BYTES + segments.stateBytes(segment);
    }
    return States.write(
        bytes,
        state -> {
          state.putLong(group.rows);
          Arrays.stream(group.denseShape).forEach(state::putLong);
          group.segmentOfIndex.forEach(
              (index, segment) -> segments.writeState(segment, state.putLong(index)));
        });
  }

  @Override
  public void merge(int number, byte[] bytes) {
    Group group = groups.get(number);
    ByteBuffer state = States.open(bytes);
    long rows = state.getLong();
    if (rows > 0) {
      countRows(group, rows, axis -> state.getLong());
    }
    while (state.hasRemaining()) {
      segments.merge(segment(group, state.getLong()), state);
    }
  }

  @Override
  public FieldVector results(int firstGroup, Batch batch) {
    SliceBuilder values = new SliceBuilder(batch, rank, reduction, resultType);
    IndexedSlicesBuilder result = new IndexedSlicesBuilder(batch, values.output());
    return batch.build(
        result.output(),
        row -> groups.get(firstGroup + row).rows == 0,
        row -> {
          Group group = groups.get(firstGroup + row);
          values.checkRoom(new Shape(sliceSizes(group)), group.segmentOfIndex.size());
          group.segmentOfIndex.entrySet().stream()
              .sorted(Map.Entry.comparingByKey())
              .forEachOrdered(
                  entry -> {
                    result.indices().append(entry.getKey());
                    segments.appendResult(entry.getValue(), group.rows, values);
                  });
          Arrays.stream(group.denseShape).forEach(result.denseShape()::append);
          result.endRow();
        });
  }

  @Override
  public long bytes() {
    return segments.bytes()
        + (long) BYTES_PER_GROUP * groups.size()
        + (long) BYTES_PER_SEGMENT * segmentCount;
  }

  private static int[] sliceSizes(Group group) {
    return Arrays.stream(group.denseShape)
        .skip(1)
        .mapToInt(size -> (int) Math.min(size, Integer.MAX_VALUE))
        .toArray();
  }

  private void countRows(Group group, long rows, IntToLongFunction dimension) {
    long[] denseShape = new long[rank + 1];
    Arrays.setAll(denseShape, dimension);
    if (group.rows > 0 && !Arrays.equals(denseShape, group.denseShape)) {
      throw new BadRow(
          "a group must have one dense_shape, but has both "
              + Arrays.toString(group.denseShape)
              + " and "
              + Arrays.toString(denseShape));
    }
    group.denseShape = denseShape;
    group.rows += rows;
  }

  private int segment(Group group, long index) {
    int segment = group.segmentOfIndex.computeIfAbsent(index, absent -> segmentCount++);
    segments.ensureGroups(segmentCount);
    return segment;
  }
}
