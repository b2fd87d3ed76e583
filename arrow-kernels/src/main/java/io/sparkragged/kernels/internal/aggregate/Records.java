package io.sparkragged.kernels.internal.aggregate;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Records of some groups in pages, in the order of their arrival. A record is its length, the
 * position of its value within it, and the {@link OrderedBytes} of its key, any tie-breakers and
 * its value. In a page, its group's number stands before it.
 *
 * <p>An address has the page in its high half and the record's position in its low half. None is 0.
 */
final class Records {
  static final int HEADER_BYTES = 2 * Integer.BYTES;

  static final VarHandle INTEGERS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Spark's own operators keep an accumulator for each group, so pages start small. */
  private static final int FIRST_PAGE_BYTES = 128;

  /** Hundreds of pages are being filled at once, and all should stay in the cache meanwhile. */
  private static final int PAGE_BYTES = 8 << 10;

  private byte[][] pages = {new byte[FIRST_PAGE_BYTES]};
  private int lastPage;
  private int used;
  private int size;
  private long bytes = FIRST_PAGE_BYTES;

  /** The records whose addresses lie from {@code from} up to {@code to} in an array. */
  @SuppressWarnings("ArrayRecordComponent") // Ranges are never compared.
  record Range(Records records, long[] addresses, int from, int to) {
    int size() {
      return to - from;
    }

    long bytes() {
      long bytes = 0;
      for (int i = from; i < to; i++) {
        bytes += records.length(addresses[i]);
      }
      return bytes;
    }

    /** Returns the fewest records from the start that take this many bytes, or else all. */
    Range first(long bytes) {
      int end = from;
      for (long left = bytes; left > 0 && end < to; end++) {
        left -= records.length(addresses[end]);
      }
      return new Range(records, addresses, from, end);
    }

    Range skip(int count) {
      return new Range(records, addresses, from + count, to);
    }

    byte[] join() {
      return States.write(
          bytes(),
          state -> {
            for (int i = from; i < to; i++) {
              state.put(
                  records.page(addresses[i]), (int) addresses[i], records.length(addresses[i]));
            }
          });
    }
  }

  static void writeHeader(byte[] bytes, int record, int length, int valuePosition) {
    INTEGERS.set(bytes, record, length);
    INTEGERS.set(bytes, record + Integer.BYTES, valuePosition);
  }

  static int length(byte[] page, int record) {
    return (int) INTEGERS.get(page, record);
  }

  /** Returns where in its page a record's value begins. */
  static int value(byte[] page, int record) {
    return record + (int) INTEGERS.get(page, record + Integer.BYTES);
  }

  int size() {
    return size;
  }

  long bytes() {
    return bytes;
  }

  byte[] page(long address) {
    return pages[(int) (address >>> 32)];
  }

  int group(long address) {
    return (int) INTEGERS.get(page(address), (int) address - Integer.BYTES);
  }

  int length(long address) {
    return length(page(address), (int) address);
  }

  /** Returns the address of a record's value. */
  long value(long address) {
    return address + (int) INTEGERS.get(page(address), (int) address + Integer.BYTES);
  }

  /** Returns eight bytes from a position inside a record. Those past its end are arbitrary. */
  long word(long address, int position) {
    return (long) OrderedBytes.WORDS.get(page(address), (int) address + position);
  }

  /** Tells whether a record that lies elsewhere comes after one of these. */
  boolean isBefore(long address, byte[] source, int record) {
    int own = (int) address;
    return Arrays.compareUnsigned(
            page(address),
            own + HEADER_BYTES,
            own + length(address),
            source,
            record + HEADER_BYTES,
            record + length(source, record))
        < 0;
  }

  /** Adds a copy of a record, and returns its address. */
  long add(int group, byte[] source, int record) {
    int length = length(source, record);
    // The spare word lets a record's last bytes be read as a word, and its zeros end the page.
    int needed = Integer.BYTES + length + Long.BYTES;
    if (needed > pages[lastPage].length - used) {
      addPage(needed);
    }
    byte[] page = pages[lastPage];
    INTEGERS.set(page, used, group);
    int position = used + Integer.BYTES;
    System.arraycopy(source, record, page, position, length);
    used = position + length;
    size = Math.incrementExact(size);
    return (long) lastPage << 32 | position;
  }

  /** Returns all addresses, given where each group's are to start. It advances those positions. */
  long[] byGroup(int[] positions) {
    long[] addresses = new long[size];
    for (int number = 0; number <= lastPage; number++) {
      byte[] page = pages[number];
      for (int record = Integer.BYTES, length;
          (length = length(page, record)) > 0;
          record += length + Integer.BYTES) {
        int group = (int) INTEGERS.get(page, record - Integer.BYTES);
        addresses[positions[group]++] = (long) number << 32 | record;
      }
    }
    return addresses;
  }

  private void addPage(int needed) {
    int usual = (int) Math.min(PAGE_BYTES, 2L * pages[lastPage].length);
    if (++lastPage == pages.length) {
      pages = Arrays.copyOf(pages, 2 * lastPage);
    }
    pages[lastPage] = new byte[Math.max(usual, needed)];
    used = 0;
    bytes += States.heapBytes(pages[lastPage].length);
  }
}
