package io.sparkragged.kernels.internal.pack;

import io.sparkragged.kernels.internal.aggregate.PartitionKernel.Context;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.Footprint;
import io.sparkragged.kernels.internal.build.IntBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.function.IntConsumer;

/**
 * Moves the entries of planned packs out of a batch, and out of the packs that were carried over.
 */
final class PackWriter {
  /** About what the plan holds on the heap for a piece. */
  private static final int PIECE_BYTES = 48;

  private final Context context;
  private final int packedCount;
  private final Column[] batch;
  private final Column[] carried;
  private final Pieces pieces;
  private final Packs packs;

  /** The batch has the packed columns and the kept ones, and results have the lengths between. */
  PackWriter(
      Context context,
      int packedCount,
      Column[] batch,
      Column[] carried,
      Pieces pieces,
      Packs packs) {
    this.context = context;
    this.packedCount = packedCount;
    this.batch = batch;
    this.carried = carried;
    this.pieces = pieces;
    this.packs = packs;
  }

  /** Returns the end of the packs from {@code from} on that fit: at least one, if any is left. */
  int endWithin(long maxBytes, int[] chosen, int from) {
    long total = 0;
    for (int end = from; end < chosen.length; end++) {
      total += bytes(chosen[end]);
      if (total > maxBytes) {
        return Math.max(end, from + 1);
      }
    }
    return chosen.length;
  }

  Column[] write(int[] chosen, Storage[] targets) {
    Column[] results = new Column[targets.length];
    for (int column = 0; column < packedCount; column++) {
      results[column] = writePacked(column, chosen, targets[column]);
    }
    results[packedCount] = writeLengths(chosen, targets[packedCount]);
    for (int column = packedCount; column < batch.length; column++) {
      results[column + 1] = writeKept(column, chosen, targets[column + 1]);
    }
    return results;
  }

  private Column writePacked(int column, int[] chosen, Storage target) {
    Batch result = newBatch(chosen, target);
    CopyBuilder entries =
        new CopyBuilder(result, batch[column].elements(), carried[column].elements());
    return build(
        result,
        entries,
        chosen,
        piece -> {
          int start = pieces.start(piece, holder(piece)[column]);
          if (pieces.isCarried(piece)) {
            entries.appendFillers(start, start + pieces.length(piece));
          } else {
            entries.append(start, start + pieces.length(piece));
          }
        });
  }

  private Column writeKept(int column, int[] chosen, Storage target) {
    Batch result = newBatch(chosen, target);
    CopyBuilder values = new CopyBuilder(result, batch[column], carried[column + 1].elements());
    return build(
        result,
        values,
        chosen,
        piece -> {
          if (pieces.isCarried(piece)) {
            values.appendFillers(piece, piece + 1);
          } else {
            values.append(pieces.row(piece), pieces.row(piece) + 1);
          }
        });
  }

  private Column writeLengths(int[] chosen, Storage target) {
    Batch result = newBatch(chosen, target);
    IntBuilder lengths = new IntBuilder(result);
    return build(
        result, lengths, chosen, piece -> lengths.set(lengths.extend(1), pieces.length(piece)));
  }

  private Batch newBatch(int[] chosen, Storage target) {
    return new Batch(
        context.allocator(),
        target,
        context.maxRowElements(),
        Long.MAX_VALUE,
        Selection.ALL,
        chosen.length);
  }

  private Column build(Batch result, Builder elements, int[] chosen, IntConsumer appendPiece) {
    return new Column(
        result.buildLists(
            new ListBuilder(result, elements),
            row -> false,
            row -> {
              for (int i = 0; i < packs.pieceCount(chosen[row]); i++) {
                appendPiece.accept(packs.piece(chosen[row], i));
              }
            }));
  }

  private long bytes(int pack) {
    long bytes = 0;
    for (int i = 0; i < packs.pieceCount(pack); i++) {
      int piece = packs.piece(pack, i);
      bytes += PIECE_BYTES;
      for (int column = 0; column < packedCount; column++) {
        Column lists = holder(piece)[column];
        int start = pieces.start(piece, lists);
        bytes += Footprint.bytes(lists.elements(), start, start + pieces.length(piece));
      }
      for (int column = packedCount; column < batch.length; column++) {
        bytes +=
            pieces.isCarried(piece)
                ? Footprint.bytes(carried[column + 1].elements(), piece, piece + 1)
                : Footprint.bytes(batch[column], pieces.row(piece), pieces.row(piece) + 1);
      }
    }
    return bytes;
  }

  private Column[] holder(int piece) {
    return pieces.isCarried(piece) ? carried : batch;
  }
}
