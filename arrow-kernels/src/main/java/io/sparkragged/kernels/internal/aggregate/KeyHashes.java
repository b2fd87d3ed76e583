package io.sparkragged.kernels.internal.aggregate;

import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.util.Arrays;

/** Hashes the keys of a batch's rows. Keys of one type that SQL finds equal have equal hashes. */
final class KeyHashes {
  private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

  private final OrderedBytes encoded = new OrderedBytes();
  private long[] hashes = {};

  /** Returns a hash for each row, in an array that is valid until the next call. */
  long[] of(Column[] keys) {
    int size = keys[0].size();
    hashes = size > hashes.length ? new long[size] : hashes;
    Arrays.fill(hashes, 0, size, MULTIPLIER);
    for (Column key : keys) {
      boolean isInteger =
          key.layout() == Layout.FIXED_WIDTH
              && key.width() <= Long.BYTES
              && !key.holdsFloatingPoint();
      for (int row = 0; row < size; row++) {
        long word = key.isNull(row) ? 0 : isInteger ? key.integer(row) : ofBytes(key, row);
        hashes[row] = mix(mix(hashes[row] ^ word));
      }
    }
    return hashes;
  }

  private long ofBytes(Column key, int row) {
    encoded.clear(0);
    encoded.append(key, row, false);
    byte[] bytes = encoded.bytes();
    long hash = 0;
    int position = 0;
    for (; position + Long.BYTES <= encoded.size(); position += Long.BYTES) {
      hash = mix(hash ^ (long) OrderedBytes.WORDS.get(bytes, position));
    }
    long rest = 0;
    for (; position < encoded.size(); position++) {
      rest = rest << Byte.SIZE | Byte.toUnsignedLong(bytes[position]);
    }
    return hash ^ rest;
  }

  private static long mix(long word) {
    long product = word * MULTIPLIER;
    return product ^ (product >>> Integer.SIZE);
  }
}
