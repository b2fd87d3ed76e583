package io.sparkragged.kernels.internal.pack;

import java.util.Arrays;

/** The pieces of each pack, in the order of the input. */
final class Packs {
  private final int[] pieces;
  private final int[] starts;
  private final int[] entries;

  /** Takes each piece's pack and length. */
  Packs(int[] packs, int[] lengths) {
    int count = Arrays.stream(packs).max().orElse(-1) + 1;
    pieces = new int[packs.length];
    starts = new int[count + 1];
    entries = new int[count];
    for (int piece = 0; piece < packs.length; piece++) {
      starts[packs[piece]]++;
      entries[packs[piece]] += lengths[piece];
    }
    for (int pack = 0; pack < count; pack++) {
      starts[pack + 1] += starts[pack];
    }
    // Each pack's end moves down to its start.
    for (int piece = packs.length - 1; piece >= 0; piece--) {
      pieces[--starts[packs[piece]]] = piece;
    }
  }

  int count() {
    return entries.length;
  }

  int entries(int pack) {
    return entries[pack];
  }

  int pieceCount(int pack) {
    return starts[pack + 1] - starts[pack];
  }

  int piece(int pack, int position) {
    return pieces[starts[pack] + position];
  }
}
