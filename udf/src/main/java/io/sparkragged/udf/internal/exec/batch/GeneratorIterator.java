package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.ValueWriter;
import io.sparkragged.kernels.internal.memory.Column;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row for each entry of the lists that a call makes. The entries go from Arrow straight to
 * their rows, so a list is never on the heap as a whole.
 */
public final class GeneratorIterator extends ProjectionIterator {
  private final Shape shape;
  private final int fieldCount;
  private final ValueWriter[] writers;
  private final Column[] columns;
  private @Nullable UnsafeRow carried;

  /** The rows of one list share their beginning, which is written once. */
  private int carriedBytes;

  private int first;
  private int next;
  private int end;

  /**
   * What an output row has after the carried fields.
   *
   * @param positioned whether the entry's position comes first
   * @param inlined whether the entry is a struct that gives its fields, and not itself
   * @param types those of the entry, or of its fields
   */
  public record Shape(boolean positioned, boolean inlined, List<DataType> types)
      implements Serializable {}

  /** Takes as many fields as an output row has: the carried ones, then one call, then any NULLs. */
  public GeneratorIterator(
      List<Expression> fields,
      Shape shape,
      scala.collection.Iterator<?> input,
      boolean columnar,
      int partition,
      BatchLimits limits,
      OperatorMetrics metrics) {
    super(fields, input, columnar, partition, limits, metrics);
    this.shape = shape;
    fieldCount = fields.size();
    writers = shape.types().stream().map(ValueWriter::create).toArray(ValueWriter[]::new);
    columns = new Column[writers.length];
  }

  @Override
  protected boolean isReady() {
    return next < end;
  }

  @Override
  protected InternalRow takeRow() {
    Column entries = result(0).elements();
    if (next == first) {
      beginRow(Objects.requireNonNull(carried));
      carriedBytes = buffer.size();
      Arrays.setAll(columns, i -> shape.inlined() ? entries.child(i) : entries);
    }
    buffer.truncate(carriedBytes);
    int firstField = fieldCount - writers.length;
    boolean isNull = entries.isNull(next);
    for (int i = 0; i < writers.length; i++) {
      if (isNull || columns[i].isNull(next)) {
        buffer.clearField(fieldCount, firstField + i);
      } else {
        writers[i].writeField(buffer, 0, fieldCount, firstField + i, columns[i], next);
      }
    }
    UnsafeRow row = endRow();
    if (shape.positioned()) {
      row.setInt(firstField - 1, next - first);
    }
    if (++next == end) {
      skipRow();
      findEntries();
    }
    return row;
  }

  @Override
  protected void advance() {
    do {
      super.advance();
    } while (super.isReady() && !findEntries());
  }

  /** Moves to the first computed row whose list has entries, if there is one. */
  private boolean findEntries() {
    for (; super.isReady(); skipRow()) {
      Column lists = result(0);
      if (!lists.isNull(resultIndex()) && lists.length(resultIndex()) > 0) {
        carried = carried();
        first = lists.start(resultIndex());
        next = first;
        end = lists.end(resultIndex());
        return true;
      }
    }
    return false;
  }
}
