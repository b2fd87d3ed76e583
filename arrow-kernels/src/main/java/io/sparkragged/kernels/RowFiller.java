package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.BooleanBuilder;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** What the ragged and the sparse fill share: a stable sort by row that fills the gaps. */
final class RowFiller {
  /** Stands for the default where the position of a value is expected. */
  static final int DEFAULT = -1;

  private final Batch batch;
  private final Column rows;
  private final CopyBuilder values;
  private final BooleanBuilder isEmpty;
  private final LongBuilder reverseMap;
  private final ListBuilder valueLists;
  private final ListBuilder isEmptyLists;
  private final ListBuilder reverseMapLists;

  /** Appends the index of one output entry. */
  interface IndexWriter {
    void append(int tensorRow, int value);
  }

  RowFiller(Batch batch, Column rows, Column defaults) {
    this.batch = batch;
    this.rows = rows;
    values = new CopyBuilder(batch, rows.elements(), defaults);
    isEmpty = new BooleanBuilder(batch);
    reverseMap = new LongBuilder(batch);
    valueLists = new ListBuilder(batch, values);
    isEmptyLists = new ListBuilder(batch, isEmpty);
    reverseMapLists = new ListBuilder(batch, reverseMap);
  }

  StructBuilder result(String indicesName, Builder indices) {
    return new StructBuilder(
        batch,
        List.of(indicesName, "output_values", "empty_row_indicator", "reverse_index_map"),
        indices,
        valueLists,
        isEmptyLists,
        reverseMapLists);
  }

  /**
   * Fills one tensor.
   *
   * @param rank how many numbers an index has
   * @param tensorRowOf gives the row, already checked against the height, of the value at a
   *     position
   */
  void fill(int row, long height, int rank, IntUnaryOperator tensorRowOf, IndexWriter indices) {
    int tensorRows = batch.checkElements(height);
    int count = rows.length(row);
    int[] order = new int[count];
    int filledRows = sortByRow(tensorRowOf, order);
    long outputSize = (long) count + tensorRows - filledRows;
    batch.checkElements(outputSize * rank);
    batch.checkRoom(outputSize, Long.BYTES * rank + (rank > 1 ? Footprint.LIST_BYTES : 0));

    int firstFlag = isEmpty.extend(tensorRows);
    int firstMapEntry = reverseMap.extend(count);
    int next = 0;
    int position = 0;
    for (int tensorRow = 0; tensorRow < tensorRows; ) {
      int nextFilled = next < count ? tensorRowOf.applyAsInt(order[next]) : tensorRows;
      values.appendFiller(row, nextFilled - tensorRow);
      for (; tensorRow < nextFilled; tensorRow++, position++) {
        isEmpty.set(firstFlag + tensorRow, true);
        indices.append(tensorRow, DEFAULT);
      }
      for (; next < count && tensorRowOf.applyAsInt(order[next]) == tensorRow; next++) {
        int value = order[next];
        isEmpty.set(firstFlag + tensorRow, false);
        indices.append(tensorRow, value);
        values.append(rows.start(row) + value, rows.start(row) + value + 1);
        reverseMap.set(firstMapEntry + value, position++);
      }
      tensorRow++;
    }
    valueLists.endList();
    isEmptyLists.endList();
    reverseMapLists.endList();
  }

  /** Puts the values' positions into {@code order}, and returns the number of distinct rows. */
  private static int sortByRow(IntUnaryOperator tensorRowOf, int[] order) {
    long[] keys = new long[order.length];
    for (int value = 0; value < keys.length; value++) {
      keys[value] = (long) tensorRowOf.applyAsInt(value) << 32 | value;
    }
    Arrays.sort(keys);
    int distinct = 0;
    for (int i = 0; i < keys.length; i++) {
      order[i] = (int) keys[i];
      distinct += i == 0 || keys[i] >>> 32 != keys[i - 1] >>> 32 ? 1 : 0;
    }
    return distinct;
  }
}
