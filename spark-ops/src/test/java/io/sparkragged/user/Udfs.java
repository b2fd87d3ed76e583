package io.sparkragged.user;

import io.sparkragged.udf.ArrowBatch;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;

/** Small functions for the tests of users' UDFs. */
final class Udfs {
  private Udfs() {}

  /** Gives each row the same value. */
  static IntVector repeat(ArrowBatch batch, int value) {
    IntVector result = (IntVector) batch.newResult();
    for (int row = 0; row < batch.rowCount(); row++) {
      result.set(row, value);
    }
    result.setValueCount(batch.rowCount());
    return result;
  }

  /** Adds 1 to each element, with a writer on a list that starts without a type. */
  static ListVector increment(ArrowBatch batch) {
    ListVector lists = (ListVector) batch.argument(0);
    ListVector result = ListVector.empty("any name", batch.allocator());
    UnionListWriter writer = result.getWriter();
    for (int row = 0; row < batch.rowCount(); row++) {
      if (!lists.isNull(row)) {
        writer.setPosition(row);
        writer.startList();
        lists.getObject(row).forEach(element -> writer.writeInt((Integer) element + 1));
        writer.endList();
      }
    }
    result.setValueCount(batch.rowCount());
    return result;
  }
}
