package io.sparkragged.kernels.internal.slices;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;

/**
 * Builds {@code struct<indices, values, dense_shape>}. For each row, append to {@link #indices}, to
 * the builder of the values and to {@link #denseShape}, then call {@link #endRow}.
 */
public final class IndexedSlicesBuilder {
  private final LongBuilder indices;
  private final LongBuilder denseShape;
  private final ListBuilder[] lists;
  private final StructBuilder struct;

  /** {@code values} receives one entry for each index. */
  public IndexedSlicesBuilder(Batch batch, Builder values) {
    indices = new LongBuilder(batch);
    denseShape = new LongBuilder(batch);
    lists =
        new ListBuilder[] {
          new ListBuilder(batch, indices),
          new ListBuilder(batch, values),
          new ListBuilder(batch, denseShape)
        };
    struct = new StructBuilder(batch, IndexedSlicesColumn.FIELDS, lists);
  }

  /** Returns the builder to give to {@link Batch#build}. */
  public Builder output() {
    return struct;
  }

  public LongBuilder indices() {
    return indices;
  }

  public LongBuilder denseShape() {
    return denseShape;
  }

  public void endRow() {
    for (ListBuilder list : lists) {
      list.endList();
    }
    struct.endStruct();
  }

  /** Ends a row whose dense shape is that of a row of the input. */
  public void endRow(Column denseShapes, int row) {
    denseShape.appendAll(denseShapes.elements(), denseShapes.start(row), denseShapes.end(row));
    endRow();
  }

  /** Ends a row whose indices and dense shape are those of a row of the input. */
  public void endRowLike(IndexedSlicesColumn source, int row) {
    Column sourceIndices = source.indices();
    indices.appendAll(sourceIndices.elements(), sourceIndices.start(row), sourceIndices.end(row));
    endRow(source.denseShapes(), row);
  }
}
