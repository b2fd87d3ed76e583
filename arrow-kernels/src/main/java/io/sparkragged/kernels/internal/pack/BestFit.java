package io.sparkragged.kernels.internal.pack;

import io.sparkragged.kernels.internal.random.SeededRandom;
import java.util.Arrays;
import java.util.PriorityQueue;

/** Plans packs from the lengths of their pieces alone. */
final class BestFit {
  private BestFit() {}

  /**
   * Takes the pieces from the longest down, and puts each into the fullest pack that has room for
   * it. Returns each piece's pack.
   *
   * <pre>
   * lengths [2, 3, 5, 4, 1]   capacity 6   gives [2, 0, 1, 2, 1]
   * </pre>
   *
   * <p>Packs are numbered about as their longest pieces stand in the input, so a pack's number says
   * nothing about its lengths. Time and memory follow the number of pieces, not the capacity.
   */
  static int[] assign(int[] lengths, int count, int capacity) {
    long[] longestFirst = new long[count];
    Arrays.setAll(longestFirst, piece -> descending(lengths[piece], piece));
    Arrays.sort(longestFirst);

    // Until the end, a pack goes by the piece that opened it.
    int[] packs = new int[count];
    int[] room = new int[count];
    PriorityQueue<Long> tooFull = new PriorityQueue<>();
    // A pack that a shorter piece first fits into has less room than any that a longer piece fitted
    // into, so the packs that fit form a stack with the fullest on top.
    int[] fitting = new int[count];
    int top = -1;
    for (long key : longestFirst) {
      int piece = (int) key;
      int length = lengths[piece];
      while (!tooFull.isEmpty() && room[tooFull.element().intValue()] >= length) {
        fitting[++top] = tooFull.remove().intValue();
      }
      if (top < 0) {
        fitting[++top] = piece;
        room[piece] = capacity;
      }
      int pack = fitting[top];
      packs[piece] = pack;
      room[pack] -= length;
      if (room[pack] < length) {
        top--;
        if (room[pack] > 0) {
          tooFull.add(descending(room[pack], pack));
        }
      }
    }
    return numbered(packs, longestFirst, lengths);
  }

  /** Returns a key that sorts by descending size and then by index, which is its lower half. */
  private static long descending(int size, int index) {
    return (long) -size << Integer.SIZE | index;
  }

  /**
   * Of the pieces of one length, the early ones fill gaps and the late ones open packs. So those
   * packs take their places from all of these pieces evenly, or short pieces would gather at the
   * end.
   */
  private static int[] numbered(int[] openers, long[] longestFirst, int[] lengths) {
    int[] byPlace = new int[openers.length];
    Arrays.fill(byPlace, -1);
    for (int from = 0, to = 0; from < openers.length; from = to) {
      int length = lengths[(int) longestFirst[from]];
      int opened = 0;
      for (; to < openers.length && lengths[(int) longestFirst[to]] == length; to++) {
        opened += openers[(int) longestFirst[to]] == (int) longestFirst[to] ? 1 : 0;
      }
      // A fixed start would keep the lengths that open only a few packs away from either end.
      long step = new SeededRandom(length).nextLong(to - from);
      for (int i = from; i < to; i++) {
        int piece = (int) longestFirst[i];
        if (openers[piece] == piece) {
          byPlace[(int) longestFirst[from + (int) (step / opened)]] = piece;
          step += to - from;
        }
      }
    }
    int[] numbers = new int[openers.length];
    int next = 0;
    for (int opener : byPlace) {
      if (opener >= 0) {
        numbers[opener] = next++;
      }
    }
    return Arrays.stream(openers).map(opener -> numbers[opener]).toArray();
  }
}
