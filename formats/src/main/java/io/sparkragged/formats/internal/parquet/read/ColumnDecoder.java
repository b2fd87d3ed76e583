package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;

/** Fills one list column's vector from the pages of all its leaves. */
final class ColumnDecoder {
  private final WritableColumnVector vector;
  private final List<ListDecoder> leaves = new ArrayList<>();

  ColumnDecoder(ListColumn column, DataType type) {
    vector = new OnHeapColumnVector(1, type);
    for (ListColumn.Leaf leaf : column.leaves()) {
      leaves.add(
          new ListDecoder(leaf, vector, leaves.isEmpty() ? null : leaves.get(leaves.size() - 1)));
    }
  }

  void beginRowGroup(PageReadStore rowGroup) throws IOException {
    for (ListDecoder leaf : leaves) {
      leaf.beginRowGroup(rowGroup);
    }
  }

  void endRowGroup() {
    leaves.forEach(ListDecoder::endRowGroup);
  }

  /** Returns some later rows of the row group, which stay valid until the next call. */
  WritableColumnVector read(List<ListDecoder.Run> runs) throws IOException {
    vector.reset();
    for (ListDecoder leaf : leaves) {
      leaf.read(runs);
    }
    return vector;
  }
}
