package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.function.IntConsumer;
import org.apache.arrow.vector.complex.ListVector;

/** Rebuilds the outer lists of a nested column around reordered entries of the innermost ones. */
final class Reverser {
  final Column[] lists;
  final ListBuilder[] output;
  final CopyBuilder entries;
  private final Batch batch;

  Reverser(Batch batch, Column rows, int depth) {
    this.batch = batch;
    lists = new Column[depth];
    for (int level = 0; level < depth; level++) {
      lists[level] = rows.descend(level);
    }
    entries = new CopyBuilder(batch, rows.descend(depth));
    output = ListBuilder.nest(batch, depth, entries);
  }

  ListVector build(Column lengths, IntConsumer reverseRow) {
    return (ListVector)
        batch.build(output[0], row -> lists[0].isNull(row) || lengths.isNull(row), reverseRow);
  }

  /** Appends a list in which every innermost list has its first {@code length} entries reversed. */
  void reverse(int level, int list, long length) {
    if (lists[level].isNull(list)) {
      output[level].appendNull();
      return;
    }
    int start = lists[level].start(list);
    int end = lists[level].end(list);
    if (level == lists.length - 1) {
      checkLength(length, end - start);
      entries.appendReversed(start, start + (int) length);
      entries.append(start + (int) length, end);
    } else {
      for (int inner = start; inner < end; inner++) {
        reverse(level + 1, inner, length);
      }
    }
    output[level].endList();
  }

  static void checkLength(long length, int size) {
    if (length > size) {
      throw new BadRow("length is " + length + " but the sequence has only " + size + " entries");
    }
  }
}
