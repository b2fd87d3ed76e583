package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Turns one leaf's levels into offsets. It looks at the entry that begins a list, and at NULLs; the
 * elements between those are skipped eight at a time and copied in bulk.
 */
final class ListDecoder {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  /** No level has this value, so it ends every run at the end of a page. */
  private static final long PAST_THE_END = -1;

  /** Neighbouring rows, counted from the start of their row group. */
  record Run(long first, int count) {}

  private record Struct(WritableColumnVector vector, int presentLevel) {}

  private final ColumnDescriptor column;
  private final int depth;
  private final int maxDefinition;
  private final int[] presentLevels;
  private final PageBuffer page = new PageBuffer();
  private final ValueDecoder values;

  /** For each depth, and last for the elements: the vector and its entries so far. */
  private final WritableColumnVector[] vectors;

  /** For each of those vectors, the structs that lie between it and the list before. */
  private final List<List<Struct>> structs = new ArrayList<>();

  /** The column's leaf before this one, if any. */
  private final @Nullable ListDecoder sibling;

  private final int[] sizes;
  private final int[][] starts;

  private @Nullable PageReader pages;
  private byte[] repetitions = {};
  private byte[] definitions = {};
  private int entryCount;
  private int entry;

  /**
   * The number of non-empty lists around the last entry, which bounds the next repetition level.
   */
  private int openLists;

  /** The number of elements whose values have been copied. */
  private int copied;

  /** The row that the next entry with the repetition level 0 begins. */
  private long nextRow;

  ListDecoder(ListColumn.Leaf leaf, WritableColumnVector root, @Nullable ListDecoder sibling) {
    this.sibling = sibling;
    column = leaf.descriptor();
    depth = column.getMaxRepetitionLevel();
    maxDefinition = column.getMaxDefinitionLevel();
    values = new ValueDecoder(column, leaf.type(), page);
    presentLevels = new int[depth];
    vectors = new WritableColumnVector[depth + 1];
    sizes = new int[depth + 1];
    starts = new int[depth][16];
    structs.add(new ArrayList<>());
    WritableColumnVector vector = root;
    for (ListColumn.Parent parent : leaf.parents()) {
      int level = structs.size() - 1;
      if (parent.isList()) {
        vectors[level] = vector;
        presentLevels[level] = parent.presentLevel();
        structs.add(new ArrayList<>());
      } else {
        structs.get(level).add(new Struct(vector, parent.presentLevel()));
      }
      vector = vector.getChild(parent.child());
    }
    vectors[depth] = vector;
  }

  void beginRowGroup(PageReadStore rowGroup) throws IOException {
    pages = rowGroup.getPageReader(column);
    values.beginRowGroup(pages.readDictionaryPage());
    entry = 0;
    entryCount = 0;
    openLists = 0;
    nextRow = 0;
  }

  void endRowGroup() {
    if (entry < entryCount) {
      throw new ParquetDecodingException(column + " has more rows than its row group");
    }
  }

  /** Reads rows into the vectors, which must have been reset. */
  void read(List<Run> runs) throws IOException {
    Arrays.fill(sizes, 0);
    copied = 0;
    for (Run run : runs) {
      skipTo(run.first());
      int rows = sizes[0] + run.count();
      boolean ended = false;
      // A row can go on in the next page, so only the start of another row ends the run.
      while (!ended && (entry < entryCount || loadPage())) {
        int before = sizes[0];
        if (before < rows) {
          requireRow(run.first() + run.count() - (rows - before));
        }
        ended = readEntries(rows);
        nextRow += sizes[0] - before;
        copyValues();
      }
      if (sizes[0] != rows) {
        throw fewerRows();
      }
    }
    for (int level = 0; level < depth; level++) {
      putOffsets(level);
      for (Struct struct : structs.get(level + 1)) {
        struct.vector.reserve(sizes[level + 1]);
      }
    }
  }

  /** The first leaf in a list sets its offsets, and the others must agree. */
  @SuppressWarnings("ReferenceEquality")
  private void putOffsets(int level) {
    int[] offsets = starts[level];
    int lists = sizes[level];
    offsets[lists] = sizes[level + 1];
    if (sibling != null && level < sibling.depth && sibling.vectors[level] == vectors[level]) {
      if (!Arrays.equals(offsets, 0, lists + 1, sibling.starts[level], 0, lists + 1)) {
        throw new ParquetDecodingException(
            column + " and " + sibling.column + " disagree on the lengths of their lists");
      }
      return;
    }
    vectors[level].reserve(lists);
    for (int list = 0; list < lists; list++) {
      vectors[level].putArray(list, offsets[list], offsets[list + 1] - offsets[list]);
    }
  }

  /** Moves to the first entry of a row. */
  private void skipTo(long row) throws IOException {
    while (entry < entryCount || loadPage()) {
      requireRow(row);
      int skippedValues = 0;
      for (; entry < entryCount && (nextRow < row || repetitions[entry] != 0); entry++) {
        if (repetitions[entry] == 0) {
          nextRow++;
        } else if (nextRow == 0) {
          checkLevels(repetitions[entry], definitions[entry]);
        }
        skippedValues += definitions[entry] == maxDefinition ? 1 : 0;
      }
      if (entry < entryCount) {
        values.skip(skippedValues);
        return;
      }
    }
    throw fewerRows();
  }

  private void requireRow(long row) {
    if (nextRow > row) {
      throw new ParquetDecodingException("the pages read of " + column + " lack the row " + row);
    }
  }

  private ParquetDecodingException fewerRows() {
    return new ParquetDecodingException(column + " has fewer rows than its row group");
  }

  /** Returns true when the batch has its rows, or false when the page ends first. */
  private boolean readEntries(int rows) {
    while (entry < entryCount) {
      int repetition = repetitions[entry];
      if (repetition == 0 && sizes[0] == rows) {
        return true;
      }
      int definition = definitions[entry++];
      checkLevels(repetition, definition);
      if (!beginLists(repetition, definition)) {
        continue;
      }
      if (definition == maxDefinition) {
        sizes[depth] = Math.addExact(sizes[depth], 1 + skipElements());
      } else {
        copyValues();
        putNull(depth, copied++, definition);
        sizes[depth]++;
      }
    }
    return false;
  }

  /** An entry can only continue a list that is not empty, and must add an element to it. */
  private void checkLevels(int repetition, int definition) {
    if (definition > maxDefinition
        || repetition > openLists
        || (repetition > 0 && definition <= presentLevels[repetition - 1])) {
      throw new ParquetDecodingException(
          "%s has the repetition level %d with the definition level %d, which is impossible there"
              .formatted(column, repetition, definition));
    }
  }

  /** Begins the lists from a depth inwards, and tells whether the innermost gets an element. */
  private boolean beginLists(int outermost, int definition) {
    for (int level = outermost; level < depth; level++) {
      int list = sizes[level]++;
      if (list + 1 == starts[level].length) {
        starts[level] = Arrays.copyOf(starts[level], 2 * starts[level].length);
      }
      starts[level][list] = sizes[level + 1];
      if (definition <= presentLevels[level]) {
        if (definition < presentLevels[level]) {
          putNull(level, list, definition);
        }
        openLists = level;
        return false;
      }
    }
    openLists = depth;
    return true;
  }

  /** Moves past the further elements of this list that are not NULL, and counts them. */
  private int skipElements() {
    long sameList = depth * EACH_BYTE;
    long notNull = maxDefinition * EACH_BYTE;
    int first = entry;
    for (int next = first; ; next += Long.BYTES) {
      long differences =
          ((long) PageBuffer.WORDS.get(repetitions, next) ^ sameList)
              | ((long) PageBuffer.WORDS.get(definitions, next) ^ notNull);
      if (differences != 0) {
        entry = next + Long.numberOfTrailingZeros(differences) / Byte.SIZE;
        return entry - first;
      }
    }
  }

  private void putNull(int level, int index, int definition) {
    putNull(vectors[level], index);
    for (Struct struct : structs.get(level)) {
      if (definition < struct.presentLevel) {
        putNull(struct.vector, index);
      }
    }
  }

  private static void putNull(WritableColumnVector vector, int index) {
    vector.reserve(index + 1);
    if (!vector.isNullAt(index)) {
      vector.putNull(index);
    }
  }

  private void copyValues() {
    vectors[depth].reserve(sizes[depth]);
    values.read(vectors[depth], copied, sizes[depth] - copied);
    copied = sizes[depth];
  }

  private boolean loadPage() throws IOException {
    DataPage next = Objects.requireNonNull(pages).readPage();
    if (next == null) {
      return false;
    }
    entry = 0;
    nextRow = next.getFirstRowIndex().orElse(nextRow);
    entryCount = next.getValueCount();
    if (entryCount < 0) {
      throw new ParquetDecodingException(column + " has a page of " + entryCount + " values");
    }
    if (repetitions.length - Long.BYTES < entryCount) {
      repetitions = new byte[Math.addExact(entryCount, entryCount / 8 + Long.BYTES)];
      definitions = new byte[repetitions.length];
    }
    if (next instanceof DataPageV1 first) {
      if (first.getRlEncoding() != Encoding.RLE || first.getDlEncoding() != Encoding.RLE) {
        throw new ParquetDecodingException(
            "the levels of " + column + " have an encoding that the footer does not list");
      }
      page.load(first.getBytes());
      int middle = endOfLevels(0);
      decodePage(
          Integer.BYTES,
          middle,
          middle + Integer.BYTES,
          endOfLevels(middle),
          first.getValueEncoding());
    } else {
      DataPageV2 second = (DataPageV2) next;
      int middle = (int) second.getRepetitionLevels().size();
      int end = middle + (int) second.getDefinitionLevels().size();
      page.load(second.getRepetitionLevels(), second.getDefinitionLevels(), second.getData());
      decodePage(0, middle, middle, end, second.getDataEncoding());
    }
    return true;
  }

  private int endOfLevels(int position) {
    return page.end(page.end(position, Integer.BYTES), page.length(position));
  }

  private void decodePage(
      int repetitionsStart,
      int repetitionsEnd,
      int definitionsStart,
      int valuesStart,
      Encoding encoding) {
    new RleDecoder(page, repetitionsStart, repetitionsEnd, BytesUtils.getWidthFromMaxInt(depth))
        .readLevels(repetitions, entryCount);
    new RleDecoder(
            page, definitionsStart, valuesStart, BytesUtils.getWidthFromMaxInt(maxDefinition))
        .readLevels(definitions, entryCount);
    PageBuffer.WORDS.set(repetitions, entryCount, PAST_THE_END);
    values.beginPage(encoding, valuesStart);
  }
}
