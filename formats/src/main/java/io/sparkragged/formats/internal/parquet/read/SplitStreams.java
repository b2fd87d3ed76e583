package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.PrimitiveIterator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * A row group whose pages in the encoding BYTE_STREAM_SPLIT, which Spark's reader of batches lacks,
 * are put back into PLAIN. The library's decoder gives one value at a time, and in Spark 3.5 only
 * floats.
 */
public record SplitStreams(PageReadStore rowGroup) implements PageReadStore {
  @Override
  public long getRowCount() {
    return rowGroup.getRowCount();
  }

  @Override
  public Optional<Long> getRowIndexOffset() {
    return rowGroup.getRowIndexOffset();
  }

  @Override
  public Optional<PrimitiveIterator.OfLong> getRowIndexes() {
    return rowGroup.getRowIndexes();
  }

  @Override
  public PageReader getPageReader(ColumnDescriptor column) {
    return new Pages(column, rowGroup.getPageReader(column));
  }

  private record Pages(ColumnDescriptor column, PageReader pages) implements PageReader {
    @Override
    public DictionaryPage readDictionaryPage() {
      return pages.readDictionaryPage();
    }

    @Override
    public long getTotalValueCount() {
      return pages.getTotalValueCount();
    }

    @Override
    public DataPage readPage() {
      DataPage page = pages.readPage();
      try {
        if (page instanceof DataPageV1 first
            && first.getValueEncoding() == Encoding.BYTE_STREAM_SPLIT) {
          return plain(first);
        }
        return page instanceof DataPageV2 second
                && second.getDataEncoding() == Encoding.BYTE_STREAM_SPLIT
            ? plain(second)
            : page;
      } catch (IOException failure) {
        throw new ParquetDecodingException("cannot read a page of " + column, failure);
      }
    }

    private DataPage plain(DataPageV1 page) throws IOException {
      PageBuffer buffer = new PageBuffer();
      buffer.load(page.getBytes());
      int start = skipLevels(buffer, 0, column.getMaxRepetitionLevel(), page.getRlEncoding());
      start = skipLevels(buffer, start, column.getMaxDefinitionLevel(), page.getDlEncoding());
      BytesInput bytes = join(buffer, start);
      return page.getFirstRowIndex().isPresent()
          ? new DataPageV1(
              bytes,
              page.getValueCount(),
              buffer.size(),
              page.getFirstRowIndex().get(),
              page.getIndexRowCount().orElse(-1),
              page.getStatistics(),
              page.getRlEncoding(),
              page.getDlEncoding(),
              Encoding.PLAIN)
          : new DataPageV1(
              bytes,
              page.getValueCount(),
              buffer.size(),
              page.getStatistics(),
              page.getRlEncoding(),
              page.getDlEncoding(),
              Encoding.PLAIN);
    }

    private DataPage plain(DataPageV2 page) throws IOException {
      PageBuffer buffer = new PageBuffer();
      buffer.load(page.getData());
      BytesInput bytes = join(buffer, 0);
      return page.getFirstRowIndex().isPresent()
          ? DataPageV2.uncompressed(
              page.getRowCount(),
              page.getNullCount(),
              page.getValueCount(),
              page.getFirstRowIndex().get(),
              page.getRepetitionLevels(),
              page.getDefinitionLevels(),
              Encoding.PLAIN,
              bytes,
              page.getStatistics())
          : DataPageV2.uncompressed(
              page.getRowCount(),
              page.getNullCount(),
              page.getValueCount(),
              page.getRepetitionLevels(),
              page.getDefinitionLevels(),
              Encoding.PLAIN,
              bytes,
              page.getStatistics());
    }

    private int skipLevels(PageBuffer page, int start, int maxLevel, Encoding encoding) {
      if (maxLevel > 0 && encoding != Encoding.RLE) {
        throw new UnsupportedOperationException(
            column + " has BYTE_STREAM_SPLIT values with " + encoding + " levels");
      }
      return maxLevel == 0 ? start : page.end(page.end(start, Integer.BYTES), page.length(start));
    }

    /** From {@code start} on, a page has the first byte of every value, then every second byte. */
    private BytesInput join(PageBuffer page, int start) {
      int width =
          switch (column.getPrimitiveType().getPrimitiveTypeName()) {
            case INT32, FLOAT -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            default -> column.getPrimitiveType().getTypeLength();
          };
      int size = page.size() - start;
      if (width <= 0 || size % width != 0) {
        throw new ParquetDecodingException(
            "%s has a page of %d bytes for values of %d".formatted(column, size, width));
      }
      byte[] split = page.bytes();
      byte[] joined = Arrays.copyOf(split, page.size() + Long.BYTES);
      int count = size / width;
      for (int stream = 0; stream < width; stream++) {
        for (int i = 0; i < count; i++) {
          joined[start + i * width + stream] = split[start + stream * count + i];
        }
      }
      return BytesInput.from(joined, 0, page.size());
    }
  }
}
