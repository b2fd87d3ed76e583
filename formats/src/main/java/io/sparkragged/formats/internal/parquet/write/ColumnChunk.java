package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.BinaryStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.jspecify.annotations.Nullable;

/** Encodes and holds the pages of one column in one row group. */
final class ColumnChunk {
  /** Version 1 files have this name for the encoding, as Spark's do. */
  @SuppressWarnings("deprecation")
  private static final Encoding DICTIONARY_ENCODING = Encoding.PLAIN_DICTIONARY;

  private record Page(
      BytesInput compressed,
      int uncompressedSize,
      int rows,
      int levels,
      Statistics<?> statistics,
      Encoding encoding) {}

  private final ColumnDescriptor leaf;
  private final PageValues values;
  private final PageCompressor compressor;
  private final PageBuffers buffers;
  private final @Nullable LongSnappyTrials longSnappy;
  private final List<Page> pages = new ArrayList<>();

  /** Null after falling back to the plain encoding, which lasts for the rest of the chunk. */
  private @Nullable Dictionary dictionary;

  private @Nullable DictionaryPage dictionaryPage;
  private long levels;
  private long pageBytes;

  ColumnChunk(
      ColumnDescriptor leaf,
      PageValues values,
      @Nullable Dictionary dictionary,
      PageCompressor compressor,
      PageBuffers buffers) {
    this.leaf = leaf;
    this.values = values;
    this.dictionary = dictionary;
    this.compressor = compressor;
    this.buffers = buffers;
    longSnappy = compressor.trialsFor(leaf.getPrimitiveType());
  }

  /** The size of the pages so far, and of the dictionary. */
  long bytes() {
    return pageBytes + (dictionary == null ? 0 : dictionary.entries.size());
  }

  void addPage(int rows, Levels repetitions, Levels definitions) throws IOException {
    values.finish();
    Statistics<?> statistics = Statistics.createStats(leaf.getPrimitiveType());
    statistics.incrementNumNulls(definitions.count() - values.count());
    if (values.count() > 0) {
      values.addBoundsTo(statistics);
    }
    ByteBuilder page = buffers.emptyPage();
    repetitions.encodeTo(page);
    definitions.encodeTo(page);
    if (dictionary != null && !dictionary.encode(values, buffers, page)) {
      endDictionary();
    }
    byte[] compressed;
    int size;
    if (dictionary == null) {
      ByteBuilder plain = values.encodePlain(values.plain);
      size = ByteBuilder.checkSize((long) page.size() + plain.size());
      compressed = compressor.compress(page, plain, longSnappy);
    } else {
      size = page.size();
      compressed = compressor.compress(page);
    }
    Encoding encoding = dictionary == null ? Encoding.PLAIN : DICTIONARY_ENCODING;
    pages.add(
        new Page(
            BytesInput.from(compressed), size, rows, definitions.count(), statistics, encoding));
    levels += definitions.count();
    pageBytes += compressed.length;
    // A page keeps its bounds whole until the chunk is written.
    if (statistics instanceof BinaryStatistics bounds && bounds.hasNonNullValue()) {
      pageBytes += (long) bounds.genericGetMin().length() + bounds.genericGetMax().length();
    }
  }

  private void endDictionary() throws IOException {
    if (dictionary != null && !pages.isEmpty()) {
      ByteBuilder entries = values.encodePlain(dictionary.entries);
      byte[] compressed = compressor.compress(entries);
      dictionaryPage =
          new DictionaryPage(
              BytesInput.from(compressed), entries.size(), dictionary.count(), DICTIONARY_ENCODING);
      pageBytes += compressed.length;
    }
    dictionary = null;
  }

  /** The file adds the page headers and checksums, and builds the indexes from the statistics. */
  void writeTo(ParquetFileWriter file) throws IOException {
    endDictionary();
    file.startColumn(leaf, levels, compressor.codecName());
    if (dictionaryPage != null) {
      file.writeDictionaryPage(dictionaryPage);
    }
    for (Page page : pages) {
      file.writeDataPage(
          page.levels,
          page.uncompressedSize,
          page.compressed,
          page.statistics,
          page.rows,
          Encoding.RLE,
          Encoding.RLE,
          page.encoding);
    }
    file.endColumn();
  }
}
