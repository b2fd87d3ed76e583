package io.sparkragged.udf.internal.exec.sweep;

import io.sparkragged.kernels.internal.aggregate.EventRange;
import io.sparkragged.udf.internal.exec.batch.BatchLimits;
import io.sparkragged.udf.internal.exec.batch.OperatorMetrics;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;

/**
 * What a task needs to give rows their events. Its input has a label by which it was shuffled, a
 * block, and whether that block holds events or rows.
 *
 * @param spills counts the times that the events and rows outgrew their memory
 */
public record SweepTask(
    Shape shape,
    BatchLimits limits,
    long maxSortBytes,
    int maxRowElements,
    OperatorMetrics metrics,
    SQLMetric spills)
    implements Serializable {
  static final int BLOCK_FIELD = 1;
  static final int IS_EVENTS_FIELD = 2;

  /**
   * The parts of an event are its keys, its time, any further order and its values. Those of a row
   * are its keys, its time and the columns to carry. The result has those, and a list for each
   * value.
   */
  public record Shape(EventRange range, int keyCount, int valueCount, Side events, Side rows)
      implements Serializable {
    @Override
    public String toString() {
      return range.toString();
    }
  }

  /**
   * The blocks of events or of rows. A column that is several parts is shuffled once.
   *
   * @param types those of a block's columns
   * @param parts the column that each part is
   */
  public record Side(List<DataType> types, List<Integer> parts) implements Serializable {
    List<DataType> typesOfParts(int from, int to) {
      return parts.subList(from, to).stream().map(types::get).toList();
    }
  }

  public scala.collection.Iterator<InternalRow> sweep(
      scala.collection.Iterator<InternalRow> blocks) {
    return new SweepIterator(this, blocks);
  }
}
