package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds for each row the events of its key that are nearest to its time. Events and rows are sorted
 * by key and time, and one pass over both keeps the latest events in a queue. For futures the pass
 * runs backward in time.
 *
 * <pre>
 * events a at 1, b at 2, c at 3   rows at 1, 3 and 9   the last 2 before   gives [], [a, b], [b, c]
 * </pre>
 *
 * <p>It takes all events and rows, and then gives the rows in no useful order.
 */
public final class EventSweep {
  private static final int BATCH_ROWS = 1024;

  /** A row's events are in the queue, in a batch and in the row at once, in each running task. */
  private static final long MAX_QUEUE_BYTES = Runtime.getRuntime().maxMemory() / 12;

  private final EventRange range;
  private final int maxRowElements;
  private final OrderedBytesCounter[] keyTypes;
  private final @Nullable TimeLimit limit;
  private final KeyHashes hashes = new KeyHashes();
  private final ExternalSorter events;
  private final ExternalSorter rows;
  private final RecordQueue nearest = new RecordQueue();
  private final RecordColumns values;
  private final RecordColumns carried;
  private boolean started;
  private boolean hasEvent;

  /** The number in {@link #nearest} up to which events have been handed to {@link #values}. */
  private long copied;

  /**
   * Some rows, each with the entries of {@code values} from its start up to its end. Rows of one
   * key share the entries that they have in common.
   */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared.
  public record Result(int size, Column[] carried, Column[] values, int[] starts, int[] ends) {}

  /**
   * Vectors of the types that the sweep works on.
   *
   * @param keysAndTime the keys and then the time, which are the same for events and rows
   * @param values receive what is collected of the events
   * @param carried receive the rows' own columns
   */
  @SuppressWarnings("ArrayRecordComponent") // Vectors are never compared.
  public record Vectors(Storage[] keysAndTime, Storage[] values, Storage[] carried) {}

  public EventSweep(
      EventRange range, Vectors vectors, int maxRowElements, Supplier<PageFile> files) {
    this.range = range;
    this.maxRowElements = maxRowElements;
    keyTypes = new OrderedBytesCounter[vectors.keysAndTime().length - 1];
    Arrays.setAll(keyTypes, i -> new OrderedBytesCounter(vectors.keysAndTime()[i]));
    BigDecimal within = range.within();
    limit =
        within == null
            ? null
            : TimeLimit.of(within, range.looksAhead(), vectors.keysAndTime()[keyTypes.length]);
    events = new ExternalSorter(range.looksAhead(), files);
    rows = new ExternalSorter(range.looksAhead(), files);
    values = new RecordColumns(vectors.values());
    carried = new RecordColumns(vectors.carried());
  }

  /**
   * Takes the keys, a time that is never NULL, and any further order; and then the values, which
   * break the remaining ties.
   */
  public void addEvents(Column[] columns, int firstValue) {
    add(columns, firstValue, events);
  }

  /** Takes the keys, the time, and the columns to carry. */
  public void addRows(Column[] columns) {
    add(columns, keyTypes.length + 1, rows);
  }

  /** Returns the heap that {@link #spill} would free. */
  public long bytes() {
    return events.bytes() + rows.bytes();
  }

  /** Moves the events and rows that are still to come to disk. It may be called at any time. */
  public void spill() {
    events.spill();
    rows.spill();
  }

  /** Lets go of the events and rows that are still to come. */
  public void clear() {
    events.clear();
    rows.clear();
  }

  /** Returns the next rows, which are valid until the next call, or after the last row none. */
  public Result next(long maxBytes) {
    if (!started) {
      started = true;
      hasEvent = events.advance(0);
    }
    int[] starts = new int[BATCH_ROWS];
    int[] ends = new int[BATCH_ROWS];
    int size = 0;
    copied = 0;
    long mostBytes = Long.MAX_VALUE;
    while (size < BATCH_ROWS && values.bytes() + carried.bytes() < mostBytes && rows.advance(0)) {
      Run row = rows.current();
      int length = find(row);
      carried.add(row.page, row.record);
      ends[size] = values.size();
      starts[size++] = values.size() - length;
      if (size == 1) {
        // The next batch decodes a row's events anew, so long lists get more rows to share them.
        mostBytes = values.bytes() + Math.max(maxBytes, values.bytes() / 8);
      }
    }
    for (int row = 0; range.looksAhead() && row < size; row++) {
      int start = values.size() - ends[row];
      ends[row] = values.size() - starts[row];
      starts[row] = start;
    }
    return new Result(size, carried.take(false), values.take(range.looksAhead()), starts, ends);
  }

  private void add(Column[] columns, int firstValue, ExternalSorter sorter) {
    long[] hashOfRow = hashes.of(Arrays.copyOf(columns, keyTypes.length));
    RecordEncoder encoder = new RecordEncoder(columns, firstValue, firstValue);
    for (int row = 0, size = columns[0].size(); row < size; row++) {
      int record = encoder.encode(row);
      int cell = (int) (hashOfRow[row] >>> (Long.SIZE - MemoryRun.CELL_BITS));
      sorter.add(cell, encoder.bytes(), record);
    }
  }

  /** Makes a row's events the last of {@link #values}, and returns their number. */
  private int find(Run row) {
    int key = row.record + Records.HEADER_BYTES;
    int time = key;
    for (OrderedBytesCounter type : keyTypes) {
      time = type.add(row.page, time);
    }
    if (row.page[time] == OrderedBytes.NULL) {
      return 0;
    }
    long first = nearest.first();
    if (nearest.size() > 0
        && mismatch(nearest.page(first), nearest.record(first), row, time - key) >= 0) {
      nearest.clear();
    }
    dropDistant(row, time - key);
    sweepTo(row, time - key);
    for (copied = Math.max(copied, nearest.first()); copied < nearest.end(); copied++) {
      values.add(nearest.page(copied), nearest.record(copied));
    }
    return nearest.size();
  }

  /** Passes the events that come before a row, and queues those of its key. */
  private void sweepTo(Run row, int keyBytes) {
    int keyAndTimeBytes = Records.value(row.page, row.record) - row.record - Records.HEADER_BYTES;
    Run event = events.current();
    for (; hasEvent && event.cell <= row.cell; hasEvent = events.advance(row.cell)) {
      if (event.cell < row.cell) {
        continue;
      }
      int differs = mismatch(event.page, event.record, row, keyAndTimeBytes);
      if (differs < 0
          ? range.direction() == EventRange.Direction.BEFORE
          : isLess(event, row, Records.HEADER_BYTES + differs) == range.looksAhead()) {
        return;
      } else if (differs < 0 || differs >= keyBytes) {
        nearest.add(event.page, event.record);
        if (nearest.size() > range.maxLength()) {
          nearest.removeFirst();
        }
        dropDistant(row, keyBytes);
        checkLength();
      }
    }
  }

  private void dropDistant(Run row, int keyBytes) {
    int time = Records.HEADER_BYTES + keyBytes + 1;
    while (limit != null
        && nearest.size() > 0
        && !limit.admits(
            nearest.page(nearest.first()),
            nearest.record(nearest.first()) + time,
            row.page,
            row.record + time)) {
      nearest.removeFirst();
    }
  }

  private void checkLength() {
    if (nearest.size() > maxRowElements) {
      throw new BadRow(
          "the result would hold at least %s elements in one row, but maxRowElements is %s"
              .formatted(nearest.size(), maxRowElements));
    } else if (nearest.bytes() > MAX_QUEUE_BYTES) {
      throw new BadRow(
          "the %s or more events of one row need over a twelfth of the heap; keep fewer with max_length (--max-length in a job), or raise the heap"
              .formatted(nearest.size()));
    }
  }

  /**
   * Returns where an event first differs from a row's first bytes, or -1. No value's bytes begin
   * another's, so a shorter event differs before it ends.
   */
  private static int mismatch(byte[] page, int event, Run row, int bytes) {
    for (int done = 0; done < bytes; done += Long.BYTES) {
      int position = Records.HEADER_BYTES + done;
      long differences =
          (long) OrderedBytes.WORDS.get(page, event + position)
              ^ (long) OrderedBytes.WORDS.get(row.page, row.record + position);
      if (differences != 0) {
        int found = done + Long.numberOfLeadingZeros(differences) / Byte.SIZE;
        return found < bytes ? found : -1;
      }
    }
    return -1;
  }

  private static boolean isLess(Run event, Run row, int position) {
    return Byte.compareUnsigned(
            event.page[event.record + position], row.page[row.record + position])
        < 0;
  }
}
