package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.reduce.SegmentReducer;
import io.sparkragged.kernels.internal.reduce.Shape;
import io.sparkragged.kernels.internal.reduce.Slices;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/**
 * TensorFlow's {@code RaggedFillEmptyRows} and {@code SparseFillEmptyRows}, and their gradient.
 * Each row of the batch holds a whole tensor, given by its values and the row that each belongs to.
 */
public final class FillEmptyRowsByIndex {
  private static final List<String> GRADIENT_FIELDS = List.of("d_values", "d_default_value");

  private FillEmptyRowsByIndex() {}

  /**
   * Sorts values by row, keeping their order within it, and gives each empty row the default.
   *
   * <pre>
   * rowIds [2, 0]   values [a, b]   rowCount 3   default x   gives
   *   output_value_rowids [0, 1, 2]              output_values     [b, x, a]
   *   empty_row_indicator [false, true, false]   reverse_index_map [2, 0]
   * </pre>
   */
  public static StructVector fillRagged(
      ListVector rowIds,
      ListVector values,
      FieldVector rowCount,
      FieldVector defaults,
      KernelContext context) {
    Batch batch = context.batch(rowIds, values, rowCount, defaults);
    Column ids = Column.ofIntegers(rowIds, 1, "rowIds");
    Column counts = Column.ofIntegers(rowCount, 0, "rowCount");
    Column rows = new Column(values);
    RowFiller filler = new RowFiller(batch, rows, new Column(defaults));
    LongBuilder outputIds = new LongBuilder(batch);
    ListBuilder outputIdLists = new ListBuilder(batch, outputIds);
    return batch.buildStructs(
        filler.result("output_value_rowids", outputIdLists),
        row -> ids.isNull(row) || rows.isNull(row) || counts.isNull(row),
        row -> {
          Checks.sameCount("value_rowids", ids.length(row), "values", rows.length(row));
          long height = Checks.notNegative("nrows", counts.integer(row));
          Checks.indices("value_rowids", ids, row, "nrows", height);
          int firstId = ids.start(row);
          filler.fill(
              row,
              height,
              1,
              value -> (int) ids.elements().integer(firstId + value),
              (tensorRow, value) -> outputIds.append(tensorRow));
          outputIdLists.endList();
        });
  }

  /**
   * Like {@link #fillRagged} for the three parts of a SparseTensor. An empty row {@code r} gets the
   * default at {@code [r, 0, ...]}, and the first field is {@code output_indices}.
   */
  public static StructVector fillSparse(
      ListVector indices,
      ListVector values,
      ListVector denseShape,
      FieldVector defaults,
      KernelContext context) {
    Batch batch = context.batch(indices, values, denseShape, defaults);
    Column pointLists = Column.ofIntegers(indices, 2, "indices");
    Column points = pointLists.elements();
    Column shapes = Column.ofIntegers(denseShape, 1, "denseShape");
    Column rows = new Column(values);
    RowFiller filler = new RowFiller(batch, rows, new Column(defaults));
    LongBuilder coordinates = new LongBuilder(batch);
    ListBuilder[] output = ListBuilder.nest(batch, 2, coordinates);
    return batch.buildStructs(
        filler.result("output_indices", output[0]),
        row -> pointLists.isNull(row) || rows.isNull(row) || shapes.isNull(row),
        row -> {
          Checks.sameCount("indices", pointLists.length(row), "values", rows.length(row));
          Checks.sparseIndices(pointLists, shapes, row);
          int rank = shapes.length(row);
          int first = pointLists.start(row);
          filler.fill(
              row,
              shapes.elements().integer(shapes.start(row)),
              rank,
              value -> (int) points.elements().integer(points.start(first + value)),
              (tensorRow, value) -> {
                if (value == RowFiller.DEFAULT) {
                  for (int axis = 0; axis < rank; axis++) {
                    coordinates.append(axis == 0 ? tensorRow : 0);
                  }
                } else {
                  coordinates.appendAll(
                      points.elements(), points.start(first + value), points.end(first + value));
                }
                output[1].endList();
              });
          output[0].endList();
        });
  }

  /**
   * The gradient of both fills, as {@code struct<d_values, d_default_value>}: each value takes the
   * gradient at its place in the output, and the default takes the sum of all the others.
   *
   * <pre>
   * reverseIndexMap [2, 0]   gradient [1, 2, 4]   gives ([4, 1], 2)
   * </pre>
   */
  public static StructVector gradient(
      ListVector reverseIndexMap, ListVector gradient, KernelContext context) {
    Batch batch = context.batch(reverseIndexMap, gradient);
    Column maps = Column.ofIntegers(reverseIndexMap, 1, "reverseIndexMap");
    Column gradients = new Column(gradient);
    Slices slices = new Slices("grad_values", gradients);
    SegmentReducer toValues = new SegmentReducer(batch, slices, Reduction.SUM);
    SegmentReducer toDefault = new SegmentReducer(batch, slices, Reduction.SUM);
    ListBuilder valueLists = new ListBuilder(batch, toValues.output());
    BitSet taken = new BitSet();
    return batch.buildStructs(
        new StructBuilder(batch, GRADIENT_FIELDS, valueLists, toDefault.output()),
        row -> maps.isNull(row) || gradients.isNull(row),
        row -> {
          Checks.indices(
              "reverse_index_map", maps, row, "the size of grad_values", gradients.length(row));
          Shape shape = slices.shapeOfRow(row);
          toValues.checkRoom(
              shape,
              IntStream.range(maps.start(row), maps.end(row))
                  .filter(
                      i -> !slices.isNull(gradients.start(row) + (int) maps.elements().integer(i)))
                  .count());
          taken.clear();
          for (int i = maps.start(row); i < maps.end(row); i++) {
            int position = (int) maps.elements().integer(i);
            taken.set(position);
            toValues.copy(shape, gradients.start(row) + position);
          }
          valueLists.endList();
          toDefault.reduceByIds(row, 1, position -> taken.get(position) ? -1 : 0);
        });
  }
}
