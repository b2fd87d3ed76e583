package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import org.apache.arrow.vector.FieldVector;

/**
 * Gives what {@link SequenceAccumulator} would for each frame. All rows are sorted once, and a
 * frame is a set of ranks that gains and loses a few as it slides.
 */
public record SlidingSequences(int maxLength, boolean ignoresNulls) implements FrameKernel {
  @Override
  public FieldVector apply(Column[] inputs, int[] starts, int[] ends, Batch batch) {
    Frame frame = new Frame(rowsInOrder(inputs), row -> !ignoresNulls || !inputs[0].isNull(row));
    CopyBuilder values = new CopyBuilder(batch, inputs[0]);
    return batch.buildLists(
        new ListBuilder(batch, values),
        row -> false,
        row -> frame.appendLast(maxLength, starts[row], ends[row], values));
  }

  private static int[] rowsInOrder(Column[] inputs) {
    Records records = new Records();
    RecordEncoder encoder = new RecordEncoder(inputs);
    long[] addresses = new long[inputs[0].size()];
    for (int row = 0; row < addresses.length; row++) {
      int record = encoder.encode(row);
      addresses[row] = records.add(row, encoder.bytes(), record);
    }
    new RecordSorter().sort(records, addresses, 0, addresses.length);
    return Arrays.stream(addresses).mapToInt(records::group).toArray();
  }

  private static final class Frame {
    private final int[] rowOfRank;
    private final int[] rankOfRow;

    /** For each row, the first of the rows before it that are in order up to it. */
    private final int[] orderedSince;

    /** For each row, and for the end, how many of the rows before it count. */
    private final int[] countedBefore;

    private final BitSet ranks = new BitSet();
    private int from;
    private int to;

    Frame(int[] rowOfRank, IntPredicate counts) {
      this.rowOfRank = rowOfRank;
      rankOfRow = new int[rowOfRank.length];
      for (int rank = 0; rank < rowOfRank.length; rank++) {
        rankOfRow[rowOfRank[rank]] = rank;
      }
      countedBefore = new int[rowOfRank.length + 1];
      for (int row = 0; row < rowOfRank.length; row++) {
        countedBefore[row + 1] = countedBefore[row] + (counts.test(row) ? 1 : 0);
      }
      orderedSince = new int[rowOfRank.length];
      for (int row = 1; row < orderedSince.length; row++) {
        orderedSince[row] = rankOfRow[row - 1] < rankOfRow[row] ? orderedSince[row - 1] : row;
      }
    }

    private int counted(int start, int end) {
      return countedBefore[end] - countedBefore[start];
    }

    void appendLast(int maxLength, int start, int end, CopyBuilder values) {
      int count = Math.min(maxLength, counted(start, end));
      if (count == 0 || (orderedSince[end - 1] <= start && counted(end - count, end) == count)) {
        values.append(end - count, end);
        return;
      }
      for (; to < end; to++) {
        ranks.set(rankOfRow[to], counted(to, to + 1) == 1);
      }
      for (; from < start; from++) {
        ranks.clear(rankOfRow[from]);
      }
      int rank = rowOfRank.length;
      for (int i = 0; i < count; i++) {
        rank = ranks.previousSetBit(rank - 1);
      }
      for (; rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
        values.append(rowOfRank[rank], rowOfRank[rank] + 1);
      }
    }
  }
}
