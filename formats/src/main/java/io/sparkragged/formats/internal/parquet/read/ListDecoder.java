package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Turns a list column's levels into offsets. It looks at the entry that begins a list, and at
 * NULLs; the elements between those are skipped eight at a time and copied in bulk.
 */
final class ListDecoder {
  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;

  /** No level has this value, so it ends every run at the end of a page. */
  private static final long PAST_THE_END = -1;

  private final ListColumn column;
  private final int depth;
  private final int maxDefinition;
  private final int[] presentLevels;
  private final PageBuffer page = new PageBuffer();
  private final ValueDecoder values;

  /** For each depth, and last for the elements: the vector and its entries so far. */
  private final WritableColumnVector[] vectors;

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

  ListDecoder(ListColumn column, DataType type) {
    this.column = column;
    presentLevels = column.presentLevels().stream().mapToInt(level -> level).toArray();
    depth = presentLevels.length;
    maxDefinition = column.leaf().getMaxDefinitionLevel();
    values = new ValueDecoder(column.leaf(), page);
    vectors = new WritableColumnVector[depth + 1];
    Arrays.setAll(
        vectors,
        level -> level == 0 ? new OnHeapColumnVector(1, type) : vectors[level - 1].arrayData());
    sizes = new int[depth + 1];
    starts = new int[depth][16];
  }

  void beginRowGroup(PageReadStore rowGroup) throws IOException {
    pages = rowGroup.getPageReader(column.leaf());
    values.beginRowGroup(pages.readDictionaryPage());
    entry = 0;
    entryCount = 0;
    openLists = 0;
  }

  void endRowGroup() {
    if (entry < entryCount) {
      throw new ParquetDecodingException(column.leaf() + " has more rows than its row group");
    }
  }

  /** Returns the row group's next rows, which stay valid until the next call. */
  WritableColumnVector read(int rows) throws IOException {
    vectors[0].reset();
    Arrays.fill(sizes, 0);
    copied = 0;
    boolean ended = false;
    // A row can go on in the next page, so only the start of another row ends the batch.
    while (!ended && (entry < entryCount || loadPage())) {
      ended = readEntries(rows);
      copyValues();
    }
    if (sizes[0] != rows) {
      throw new ParquetDecodingException(column.leaf() + " has fewer rows than its row group");
    }
    for (int level = 0; level < depth; level++) {
      int[] offsets = starts[level];
      offsets[sizes[level]] = sizes[level + 1];
      vectors[level].reserve(sizes[level]);
      for (int list = 0; list < sizes[level]; list++) {
        vectors[level].putArray(list, offsets[list], offsets[list + 1] - offsets[list]);
      }
    }
    return vectors[0];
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
        putNull(depth, copied++);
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
              .formatted(column.leaf(), repetition, definition));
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
          putNull(level, list);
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

  private void putNull(int level, int index) {
    vectors[level].reserve(index + 1);
    vectors[level].putNull(index);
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
    entryCount = next.getValueCount();
    if (entryCount < 0) {
      throw new ParquetDecodingException(
          column.leaf() + " has a page of " + entryCount + " values");
    }
    if (repetitions.length - Long.BYTES < entryCount) {
      repetitions = new byte[Math.addExact(entryCount, entryCount / 8 + Long.BYTES)];
      definitions = new byte[repetitions.length];
    }
    if (next instanceof DataPageV1 first) {
      if (first.getRlEncoding() != Encoding.RLE || first.getDlEncoding() != Encoding.RLE) {
        throw new ParquetDecodingException(
            "the levels of " + column.leaf() + " have an encoding that the footer does not list");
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
