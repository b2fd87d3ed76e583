package io.sparkragged.kernels.reference;

import io.sparkragged.kernels.internal.pack.Packing.Cut;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Packing, by looking at every pack for every piece. */
public final class PlainPacking {
  /** The entries {@code from} up to {@code to} of a row. */
  public record Piece(int row, int from, int to) {
    public int length() {
      return to - from;
    }
  }

  private PlainPacking() {}

  /**
   * Returns the packs of rows with these sizes, which all fit into one buffer. Only concat gives
   * them in order.
   */
  public static List<List<Piece>> pack(List<Integer> sizes, int length, Cut cut) {
    if (cut == Cut.AT_PACK_ENDS) {
      return concat(sizes, length);
    }
    List<Piece> pieces = new ArrayList<>();
    for (int row = 0; row < sizes.size(); row++) {
      int size = cut == Cut.TRUNCATE ? Math.min(length, sizes.get(row)) : sizes.get(row);
      for (long from = 0; from < size; from += length) {
        pieces.add(new Piece(row, (int) from, (int) Math.min(size, from + length)));
      }
    }
    return bestFit(pieces, length);
  }

  private static List<List<Piece>> bestFit(List<Piece> pieces, int length) {
    List<List<Piece>> packs = new ArrayList<>();
    Comparator<Piece> inOrder = Comparator.comparing(Piece::row).thenComparing(Piece::from);
    Comparator<List<Piece>> byOpener = Comparator.comparing(pack -> pack.get(0), inOrder);
    for (Piece piece :
        pieces.stream().sorted(Comparator.comparing(Piece::length).reversed()).toList()) {
      packs.stream()
          .filter(pack -> entries(pack) + piece.length() <= length)
          .max(Comparator.comparing(PlainPacking::entries).thenComparing(byOpener))
          .ifPresentOrElse(
              pack -> pack.add(piece), () -> packs.add(new ArrayList<>(List.of(piece))));
    }
    packs.forEach(pack -> pack.sort(inOrder));
    return packs;
  }

  private static List<List<Piece>> concat(List<Integer> sizes, int length) {
    List<List<Piece>> packs = new ArrayList<>();
    List<Piece> open = new ArrayList<>();
    for (int row = 0; row < sizes.size(); row++) {
      for (int from = 0; from < sizes.get(row); ) {
        int to = (int) Math.min(sizes.get(row), from + (length - entries(open)));
        open.add(new Piece(row, from, to));
        from = to;
        if (entries(open) == length) {
          packs.add(open);
          open = new ArrayList<>();
        }
      }
    }
    if (!open.isEmpty()) {
      packs.add(open);
    }
    return packs;
  }

  private static long entries(List<Piece> pack) {
    return pack.stream().mapToLong(Piece::length).sum();
  }
}
