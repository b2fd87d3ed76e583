package io.sparkragged.formats.internal.parquet.read;

import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Decodes Parquet's RLE/bit-packing hybrid, the encoding of levels and dictionary ids. */
final class RleDecoder {
  private final PageBuffer page;
  private final int limit;
  private final int width;
  private final long mask;
  private int position;
  private int left;
  private boolean packed;
  private int repeated;
  private long bit;

  RleDecoder(PageBuffer page, int position, int limit, int width) {
    if (width < 0 || width > Integer.SIZE) {
      throw new ParquetDecodingException("a page has values of " + width + " bits");
    }
    this.page = page;
    this.position = position;
    this.limit = limit;
    this.width = width;
    mask = (1L << width) - 1;
  }

  /** Decodes a page's levels, each of at most 7 bits. The target needs a spare word. */
  void readLevels(byte[] target, int count) {
    for (int done = 0; done < count; ) {
      nextRun();
      int end = done + Math.min(left, count - done);
      if (packed) {
        for (; done < end; done += Byte.SIZE, bit += (long) Byte.SIZE * width) {
          PageBuffer.WORDS.set(target, done, spread(page.word((int) (bit >>> 3))));
        }
      } else {
        long word = repeated * 0x0101_0101_0101_0101L;
        for (; done < end; done += Byte.SIZE) {
          PageBuffer.WORDS.set(target, done, word);
        }
      }
      done = end;
    }
  }

  void readIds(int[] target, int count) {
    for (int done = 0; done < count; ) {
      if (left == 0) {
        nextRun();
      }
      int end = done + Math.min(left, count - done);
      left -= end - done;
      if (packed) {
        long next = bit;
        for (; done < end; done++, next += width) {
          target[done] = (int) ((page.word((int) (next >>> 3)) >>> (next & 7)) & mask);
        }
        bit = next;
      } else {
        Arrays.fill(target, done, end, repeated);
        done = end;
      }
    }
  }

  /** Unpacks eight values into one byte each, by splitting the word in half three times. */
  private long spread(long values) {
    long fours = (1L << (4 * width)) - 1;
    long twos = ((1L << (2 * width)) - 1) * 0x1_0000_0001L;
    long ones = mask * 0x1_0001_0001_0001L;
    values = (values & fours) | (((values >>> (4 * width)) & fours) << 32);
    values = (values & twos) | (((values >>> (2 * width)) & twos) << 16);
    return (values & ones) | (((values >>> width) & ones) << 8);
  }

  private void nextRun() {
    long header = 0;
    byte part = -1;
    for (int shift = 0; part < 0 && shift < Integer.SIZE; shift += 7) {
      advance(1);
      part = page.bytes()[position - 1];
      header |= (part & 0x7FL) << shift;
    }
    if (part < 0) {
      throw new ParquetDecodingException("a page has a run whose length does not end");
    }
    packed = (header & 1) != 0;
    long count = header >>> 1;
    if (packed) {
      bit = 8L * position;
      // Some writers cut the last group short.
      long bytes = Math.min(count * width, (long) limit - position);
      left = (int) Math.min(Integer.MAX_VALUE, width == 0 ? 8 * count : 8 * bytes / width);
      position += (int) bytes;
    } else {
      int bytes = (width + 7) / 8;
      advance(bytes);
      long value = page.word(position - bytes) & ((1L << (8 * bytes)) - 1);
      if (value > mask) {
        throw new ParquetDecodingException(
            "a page repeats the value " + value + " where values have " + width + " bits");
      }
      repeated = (int) value;
      left = (int) Math.min(Integer.MAX_VALUE, count);
    }
  }

  private void advance(int bytes) {
    if (bytes > limit - position) {
      throw new ParquetDecodingException(
          "a page has fewer levels or dictionary ids than its header says");
    }
    position += bytes;
  }
}
