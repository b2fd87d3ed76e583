package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.BlockWriter;
import io.sparkragged.kernels.internal.move.ScatteredRows;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts each batch into one block for each destination, by the hash of the rows' keys. A result has
 * the destination's label as an {@code int}, and the bytes of a {@link BlockWriter}.
 *
 * @param keys the positions of the key's columns
 * @param required the positions of the columns in which a NULL leaves the row out
 * @param spreading the positions of the columns that place a row with a NULL in its key, if such
 *     rows need not meet
 * @param labels one for each destination
 */
public record KeyScatter(
    List<Integer> keys, List<Integer> required, List<Integer> spreading, List<Integer> labels)
    implements PartitionKernel.Factory {
  /** Large enough that a block for each of some hundred destinations holds hundreds of rows. */
  private static final long BATCH_BYTES = 4L << 20;

  @Override
  public long bufferBytes() {
    return BATCH_BYTES;
  }

  @Override
  public PartitionKernel create(PartitionKernel.Context context) {
    return new Blocks(this, context.newResults().get());
  }

  @Override
  public String toString() {
    return "scatter to " + labels.size();
  }

  private static final class Blocks implements PartitionKernel {
    private final KeyScatter plan;
    private final Storage[] results;
    private final int destinations;
    private final KeyHashes hashes = new KeyHashes();
    private final BlockWriter writer = new BlockWriter();
    private final ScatteredRows rows;
    private Column[] batch = {};
    private int[] destinationOfRow = {};
    private int next;

    Blocks(KeyScatter plan, Storage[] results) {
      this.plan = plan;
      this.results = results;
      destinations = plan.labels.size();
      rows = new ScatteredRows(destinations + 1);
      next = destinations;
    }

    @Override
    public void add(Column[] columns, boolean isLast) {
      batch = columns;
      int size = columns[0].size();
      destinationOfRow = size > destinationOfRow.length ? new int[size] : destinationOfRow;
      place(plan.keys, row -> true);
      for (Column key : columnsAt(plan.keys)) {
        if (key.hasNulls() && !plan.spreading.isEmpty()) {
          place(plan.spreading, key::isNull);
        }
      }
      for (Column column : columnsAt(plan.required)) {
        for (int row = 0; column.hasNulls() && row < size; row++) {
          destinationOfRow[row] = column.isNull(row) ? destinations : destinationOfRow[row];
        }
      }
      rows.sort(destinationOfRow, size);
      next = 0;
    }

    /** The sweep sorts by a hash's high half, so the destination goes by the low one. */
    private void place(List<Integer> positions, IntPredicate isPlaced) {
      long[] hashOfRow = hashes.of(columnsAt(positions));
      for (int row = 0, size = batch[0].size(); row < size; row++) {
        if (isPlaced.test(row)) {
          destinationOfRow[row] = (int) (((hashOfRow[row] & 0xFFFF_FFFFL) * destinations) >>> 32);
        }
      }
    }

    private Column[] columnsAt(List<Integer> positions) {
      return positions.stream().map(position -> batch[position]).toArray(Column[]::new);
    }

    @Override
    public Column @Nullable [] next() {
      while (next < destinations && rows.isEmpty(next)) {
        next++;
      }
      if (next == destinations) {
        return null;
      }
      Storage label = results[0];
      label.reserve(1, 0);
      Bits.appendRepeated(label.validityAddress(), 0, true, 1);
      Memory.putInt(label.dataAddress(), plan.labels.get(next));
      byte[] block = writer.write(batch, rows.rows(), rows.start(next), rows.end(next));
      next++;
      return new Column[] {new Column(label.finish(1)), ReducerKernel.oneRow(block, results[1])};
    }
  }
}
