package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Turns a partition into batches: some expressions as Arrow vectors, and the others carried along
 * as a row for each input row.
 *
 * <p>Reading ahead must not show. A row that cannot be read ends its batch, and fails only when the
 * next batch is asked for, which under a {@code LIMIT} may be never.
 */
public abstract class BatchSource {
  final Appender[] appenders;
  final UnsafeProjection carry;
  final long maxBytes;

  /** For each appender, its column in the partition, or -1 if it is computed. */
  final int[] ordinals;

  private final Storage[] vectors;
  private final List<Storage> structs = new ArrayList<>();
  private final @Nullable UnsafeProjection compute;
  private @Nullable RuntimeException failure;
  private boolean isExhausted;
  int count;

  /**
   * What to read, as expressions that are bound to the partition's columns.
   *
   * @param carried the fields of the rows that {@link #carried} returns
   */
  public record Plan(List<Expression> inputs, List<Expression> carried, long maxBytes) {}

  BatchSource(Plan plan, int partition, Workspace workspace) {
    List<Expression> inputs = new ArrayList<>();
    List<Appender> leaves = new ArrayList<>();
    vectors = new Storage[plan.inputs().size()];
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = new Storage(workspace.newVector(plan.inputs().get(i).dataType()));
      addLeaves(plan.inputs().get(i), vectors[i], inputs, leaves);
    }
    appenders = leaves.toArray(Appender[]::new);
    ordinals =
        inputs.stream()
            .mapToInt(input -> input instanceof BoundReference column ? column.ordinal() : -1)
            .toArray();
    List<Expression> computed =
        inputs.stream().filter(input -> !(input instanceof BoundReference)).toList();
    compute = computed.isEmpty() ? null : projection(computed, partition);
    carry = projection(plan.carried(), partition);
    maxBytes = plan.maxBytes();
  }

  /** A struct that is made on the spot is loaded field by field, so that columns move in bulk. */
  private void addLeaves(
      Expression input, Storage storage, List<Expression> inputs, List<Appender> leaves) {
    if (input instanceof CreateNamedStruct struct) {
      structs.add(storage);
      List<Expression> fields = Scala.list(struct.valExprs());
      for (int i = 0; i < fields.size(); i++) {
        addLeaves(fields.get(i), storage.child(i), inputs, leaves);
      }
    } else {
      inputs.add(input instanceof Alias alias ? alias.child() : input);
      leaves.add(Appender.create(input.dataType(), storage));
    }
  }

  /** Reads a partition of {@link SelectedRows} or of {@code InternalRow}s. */
  @SuppressWarnings("unchecked")
  public static BatchSource of(
      scala.collection.Iterator<?> input,
      boolean columnar,
      Plan plan,
      int partition,
      Workspace workspace) {
    return columnar
        ? new ColumnarSource(
            (scala.collection.Iterator<SelectedRows>) input, plan, partition, workspace)
        : new RowSource((scala.collection.Iterator<InternalRow>) input, plan, partition, workspace);
  }

  /** Loads the next batch, of at most {@code maxRows}, and returns its rows: 0 at the end. */
  public final int load(int maxRows) {
    clear();
    return finish(loadMore(maxRows));
  }

  /**
   * Goes on past the end of a scan's batch or of a file, so no row can be {@linkplain #carried
   * carried}.
   */
  public final int loadAcrossBatches(int maxRows) {
    return loadAcrossBatches(maxRows, rows -> {});
  }

  /**
   * Tells {@code afterPart} how many rows there are so far, while their file is the current one.
   */
  final int loadAcrossBatches(int maxRows, IntConsumer afterPart) {
    clear();
    int total = 0;
    do {
      total += loadMore(maxRows - total);
      afterPart.accept(total);
    } while (count > 0 && total < maxRows && inputBytes() < maxBytes);
    return finish(total);
  }

  /** Tells whether a load has come upon the end of the partition. */
  final boolean isExhausted() {
    return isExhausted;
  }

  private void clear() {
    for (Appender appender : appenders) {
      appender.clear();
    }
  }

  private int loadMore(int maxRows) {
    count = 0;
    if (failure == null) {
      fill(maxRows);
    }
    if (count == 0 && failure != null) {
      throw failure;
    }
    isExhausted = count == 0;
    return count;
  }

  private int finish(int rows) {
    count = rows;
    for (Storage struct : structs) {
      struct.reserve(rows, 0);
      Bits.appendRepeated(struct.validityAddress(), 0, true, rows);
    }
    return rows;
  }

  /** Returns an input of the loaded batch. */
  public final FieldVector vector(int input) {
    return vectors[input].finish(count);
  }

  /** Returns a row of the loaded batch. Ask for each at most once, and in order. */
  public abstract UnsafeRow carried(int row);

  /** Appends rows and counts them, until the batch is full or {@link #failLater} is called. */
  abstract void fill(int maxRows);

  final void failLater(RuntimeException exception) {
    failure = exception;
  }

  final boolean computesInputs() {
    return compute != null;
  }

  /** Returns the computed inputs of a row, in order. */
  final InternalRow compute(InternalRow row) {
    return compute == null ? row : compute.apply(row);
  }

  final void appendComputed(InternalRow computed) {
    for (int input = 0, field = 0; input < appenders.length; input++) {
      if (ordinals[input] < 0) {
        appenders[input].append(computed, field++);
      }
    }
  }

  final long inputBytes() {
    long bytes = 0;
    for (Appender appender : appenders) {
      bytes += appender.bytes();
    }
    return bytes;
  }

  private static UnsafeProjection projection(List<Expression> expressions, int partition) {
    UnsafeProjection projection = UnsafeProjection.create(Scala.<Expression>seq(expressions));
    projection.initialize(partition);
    return projection;
  }
}
