package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Memory;

/** The checks of a row's data that several kernels share, so that they also share the words. */
public final class Checks {
  private Checks() {}

  public static void sameCount(String name, long count, String otherName, long otherCount) {
    if (count != otherCount) {
      throw new BadRow(
          name
              + " has "
              + count
              + " entries but "
              + otherName
              + " has "
              + otherCount
              + "; they must have as many");
    }
  }

  public static long notNegative(String name, long value) {
    return atLeast(name, value, 0);
  }

  public static long atLeast(String name, long value, long least) {
    if (value < least) {
      throw new BadRow(name + " is " + value + " but must be at least " + least);
    }
    return value;
  }

  /** Checks a part of a whole. */
  public static double share(String name, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw new BadRow(name + " is " + value + " but must be from 0 to 1");
    }
    return value;
  }

  /** Checks that chunks of a size move on, and skip nothing. */
  public static void overlap(long size, long overlap) {
    atLeast("size", size, 1);
    if (overlap < 0 || overlap >= size) {
      throw outOfRange("overlap", overlap, "the size", size);
    }
  }

  /** Checks that every bucket has a number. */
  public static void buckets(long count, long offset) {
    atLeast("num_buckets", count, 1);
    if (offset > Long.MAX_VALUE - (count - 1)) {
      throw new BadRow(
          "offset is " + offset + ", so the last of " + count + " buckets would overflow bigint");
    }
  }

  /** Checks that {@code [low, high)} has {@code count} ids beside some that are excluded. */
  public static void enoughIds(long count, long low, long high, int excluded) {
    if (high < low) {
      throw new BadRow("high is " + high + " but must be at least low, which is " + low);
    }
    long left = high - low - excluded;
    if (Long.compareUnsigned(count, left) > 0) {
      throw new BadRow(
          "count is " + count + " but only " + left + " ids are left in " + range(low, high));
    }
  }

  /** Checks that {@code [low, high)} has ids, and that all fit into integers of so many bytes. */
  public static void idsFit(long low, long high, int width) {
    long largest = Long.MAX_VALUE >> (Long.SIZE - Byte.SIZE * width);
    if (high <= low) {
      throw new BadRow("high is " + high + " but must be above low, which is " + low);
    } else if (low < ~largest || high - 1 > largest) {
      throw new BadRow(
          "low and high give "
              + range(low, high)
              + ", but values hold "
              + ~largest
              + " to "
              + largest);
    }
  }

  private static String range(long low, long high) {
    return "[" + low + ", " + high + ")";
  }

  /** Checks that a row's list of lengths or indices has no NULL inside. */
  public static void noNulls(String name, Column lists, int row) {
    Column elements = lists.elements();
    int from = lists.start(row);
    if (elements.hasNulls(from, lists.end(row))) {
      int position = 0;
      while (!elements.isNull(from + position)) {
        position++;
      }
      throw new BadRow(name + "[" + position + "] is NULL but must be a number");
    }
  }

  /** Checks that a row's indices all lie in {@code [0, bound)}. */
  public static void indices(String name, Column lists, int row, String boundName, long bound) {
    noNulls(name, lists, row);
    int from = lists.start(row);
    for (int i = from; i < lists.end(row); i++) {
      long index = lists.elements().integer(i);
      if (index < 0 || index >= bound) {
        throw outOfRange(name + "[" + (i - from) + "]", index, boundName, bound);
      }
    }
  }

  public static BadRow outOfRange(String name, long index, String boundName, long bound) {
    return new BadRow(
        name + " is " + index + " but must be at least 0 and below " + bound + ", " + boundName);
  }

  /** Checks a row's lengths and returns their sum, or {@code Long.MAX_VALUE} if that overflows. */
  public static long sumOfLengths(String name, Column lists, int row) {
    noNulls(name, lists, row);
    Column lengths = lists.elements();
    int from = lists.start(row);
    int to = lists.end(row);
    long sum = 0;
    long bitsSeen = 0;
    int next = from;
    if (lengths.width() == Integer.BYTES) {
      // Two at a time, in the halves of a word, which 2^16 lengths below 2^15 cannot overflow.
      long pairs = 0;
      long pairBits = 0;
      int words = Math.min((to - from) / 2, 1 << 16);
      long start = lengths.dataAddress() + 4L * from;
      for (long address = start; address - start < 8L * words; address += 8) {
        long pair = Memory.getLong(address);
        pairs += pair;
        pairBits |= pair;
      }
      if ((pairBits & ~0x7FFF_0000_7FFFL) == 0) {
        sum = (pairs >>> 32) + (int) pairs;
        next += 2 * words;
      }
    }
    for (int i = next; i < to; i++) {
      long length = lengths.integer(i);
      sum += length;
      bitsSeen |= length;
    }
    if (bitsSeen >>> 31 == 0) {
      return sum;
    }
    sum = 0;
    for (int i = from; i < to; i++) {
      sum += notNegative(name + "[" + (i - from) + "]", lengths.integer(i));
      sum = sum < 0 ? Long.MAX_VALUE : sum;
    }
    return sum;
  }

  /** Checks that a row's lengths split exactly {@code size} entries into runs. */
  public static void lengthsCover(String name, int size, Column lengthLists, int row) {
    long sum = sumOfLengths("lengths", lengthLists, row);
    if (sum != size) {
      throw new BadRow("lengths add up to " + sum + " but " + name + " has " + size + " entries");
    }
  }

  /** Checks a row's dense shape: at least one dimension, and none NULL or negative. */
  public static void denseShape(Column shapes, int row) {
    if (shapes.length(row) == 0) {
      throw new BadRow("dense_shape has 0 dimensions but needs at least 1");
    }
    sumOfLengths("dense_shape", shapes, row);
  }

  /** Checks that each of a row's SparseTensor indices is a position inside its dense shape. */
  public static void sparseIndices(Column indices, Column shapes, int row) {
    denseShape(shapes, row);
    int rank = shapes.length(row);
    Column points = indices.elements();
    for (int point = indices.start(row); point < indices.end(row); point++) {
      int position = point - indices.start(row);
      if (points.isNull(point)
          || points.elements().hasNulls(points.start(point), points.end(point))) {
        throw new BadRow("indices[" + position + "] is or holds NULL but must hold numbers");
      }
      if (points.length(point) != rank) {
        sameCount("indices[" + position + "]", points.length(point), "dense_shape", rank);
      }
      for (int axis = 0; axis < rank; axis++) {
        long index = points.elements().integer(points.start(point) + axis);
        long bound = shapes.elements().integer(shapes.start(row) + axis);
        if (index < 0 || index >= bound) {
          throw outOfRange(
              "indices[" + position + "][" + axis + "]", index, "dense_shape[" + axis + "]", bound);
        }
      }
    }
  }
}
