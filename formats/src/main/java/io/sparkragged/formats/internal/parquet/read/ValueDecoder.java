package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Copies the values of a column's pages, plain or by dictionary, into a vector. */
final class ValueDecoder {
  private static final int CHUNK = 1024;

  private final ColumnDescriptor column;
  private final PrimitiveTypeName type;
  private final LeafType leafType;
  private final int width;
  private final PageBuffer page;
  private final int[] ids = new int[CHUNK];
  private final byte[] gathered = new byte[(CHUNK + 1) * Long.BYTES];

  /** The dictionary: the bits of each number, or the bytes of each string. */
  private long[] numbers = {};

  private byte[][] strings = {};
  private @Nullable RleDecoder idRuns;
  private int position;

  ValueDecoder(ColumnDescriptor column, LeafType leafType, PageBuffer page) {
    this.leafType = leafType;
    this.column = column;
    this.page = page;
    type = column.getPrimitiveType().getPrimitiveTypeName();
    width =
        switch (type) {
          case INT64, DOUBLE -> Long.BYTES;
          case INT96 -> Long.BYTES + Integer.BYTES;
          default -> Integer.BYTES;
        };
  }

  void beginRowGroup(@Nullable DictionaryPage dictionaryPage) throws IOException {
    numbers = new long[0];
    strings = new byte[0][];
    if (dictionaryPage == null) {
      return;
    }
    Encoding encoding = dictionaryPage.getEncoding();
    if (encoding != Encoding.PLAIN && !encoding.usesDictionary()) {
      throw new ParquetDecodingException(
          "the dictionary of " + column + " has the encoding " + encoding);
    }
    page.load(dictionaryPage.getBytes());
    position = 0;
    int size = dictionaryPage.getDictionarySize();
    page.end(0, (long) size * width);
    if (type == PrimitiveTypeName.BINARY) {
      strings = new byte[size][];
      for (int id = 0; id < size; id++) {
        int start = nextString();
        strings[id] = Arrays.copyOfRange(page.bytes(), start, position);
      }
    } else {
      numbers = new long[size];
      Arrays.setAll(
          numbers,
          id -> type == PrimitiveTypeName.INT96 ? micros(id * width) : page.word(id * width));
    }
  }

  void beginPage(Encoding encoding, int start) {
    position = start;
    if (encoding.usesDictionary()) {
      // A page of only NULLs may end before the width.
      idRuns =
          new RleDecoder(
              page, start + 1, page.size(), start < page.size() ? page.bytes()[start] : 0);
    } else if (encoding == Encoding.PLAIN) {
      idRuns = null;
    } else {
      throw new ParquetDecodingException(
          "a page of "
              + column
              + " has the encoding "
              + encoding
              + ", which the footer does not list");
    }
  }

  /** Puts the page's next values into a vector that has room for them. */
  void read(WritableColumnVector target, int at, int count) {
    if (idRuns != null) {
      for (int done = 0; done < count; done += CHUNK) {
        int chunk = Math.min(CHUNK, count - done);
        idRuns.readIds(ids, chunk);
        lookUp(target, at + done, chunk);
      }
    } else if (type == PrimitiveTypeName.BINARY) {
      for (int i = 0; i < count; i++) {
        int start = nextString();
        target.putByteArray(at + i, page.bytes(), start, position - start);
      }
    } else {
      int start = position;
      position = page.end(start, (long) count * width);
      if (type == PrimitiveTypeName.INT96) {
        for (int i = 0; i < count; i++) {
          target.putLong(at + i, micros(start + i * width));
        }
      } else {
        putNumbers(target, at, count, page.bytes(), start);
      }
    }
    leafType.convert(target, at, at + count);
  }

  void skip(int count) {
    if (idRuns != null) {
      for (int done = 0; done < count; done += CHUNK) {
        idRuns.readIds(ids, Math.min(CHUNK, count - done));
      }
    } else if (type == PrimitiveTypeName.BINARY) {
      for (int i = 0; i < count; i++) {
        nextString();
      }
    } else {
      position = page.end(position, (long) count * width);
    }
  }

  /** An INT96 is the nanoseconds of the day and then the Julian day. */
  private long micros(int at) {
    return DateTimeUtils.fromJulianDay((int) page.word(at + Long.BYTES), page.word(at));
  }

  private void lookUp(WritableColumnVector target, int at, int count) {
    if (type == PrimitiveTypeName.BINARY) {
      for (int i = 0; i < count; i++) {
        target.putByteArray(at + i, strings[id(i, strings.length)]);
      }
      return;
    }
    int stride = Math.min(width, Long.BYTES);
    // Each store writes past its value; the next store overwrites the excess.
    for (int i = 0; i < count; i++) {
      PageBuffer.WORDS.set(gathered, i * stride, numbers[id(i, numbers.length)]);
    }
    putNumbers(target, at, count, gathered, 0);
  }

  private int id(int index, int size) {
    int id = ids[index];
    if (id < 0 || id >= size) {
      throw new ParquetDecodingException(
          "%s has the id %s in a dictionary of %d values"
              .formatted(column, Integer.toUnsignedString(id), size));
    }
    return id;
  }

  private void putNumbers(WritableColumnVector target, int at, int count, byte[] bytes, int start) {
    switch (type) {
      case INT32 -> target.putInts(at, count, bytes, start);
      case INT64, INT96 -> target.putLongs(at, count, bytes, start);
      case FLOAT -> target.putFloats(at, count, bytes, start);
      default -> target.putDoubles(at, count, bytes, start);
    }
  }

  /** Moves past a string, and returns where its bytes began. */
  private int nextString() {
    int start = page.end(position, Integer.BYTES);
    position = page.end(start, page.length(position));
    return start;
  }
}
