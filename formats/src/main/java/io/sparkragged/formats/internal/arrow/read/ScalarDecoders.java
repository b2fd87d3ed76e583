package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.ExactNumbers;
import io.sparkragged.formats.internal.HalfFloats;
import io.sparkragged.formats.internal.Nanoseconds;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** The {@link Decoder}s of scalar types other than integers. */
final class ScalarDecoders {
  private ScalarDecoders() {}

  private static float toFloat(int bits, int width) {
    return width == Float.BYTES ? Float.intBitsToFloat(bits) : HalfFloats.toFloat((short) bits);
  }

  /** Reads Arrow's null type, and columns that are missing from a file. */
  static final class NullDecoder extends Decoder {
    NullDecoder(FileInput source, ColumnData node) {
      super(source, node, Long.BYTES);
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      out.putNulls(at, count);
    }

    @Override
    boolean takesSpace() {
      return false;
    }
  }

  static final class BooleanDecoder extends Decoder {
    private final BodyBuffer values;

    BooleanDecoder(FileInput source, ColumnData node) {
      super(source, node, 1);
      values = node.buffers().get(1).requireEntries((node.length() + 7) >>> 3, 1);
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      for (int i = 0; i < count; i++) {
        out.putBoolean(at + i, values.bit(from + i));
      }
    }
  }

  static final class FloatDecoder extends Decoder {
    private final BodyBuffer values;
    private final int width;
    private final int typeWidth;

    FloatDecoder(FileInput source, ColumnData node, int width, int typeWidth) {
      super(source, node, typeWidth);
      values = values(node, width);
      this.width = width;
      this.typeWidth = typeWidth;
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      if (width == typeWidth) {
        copy(out, at, from, count);
        return;
      }
      for (int i = 0; i < count; i++) {
        float value = toFloat((int) values.signed(from + i, width), width);
        if (typeWidth == Float.BYTES) {
          out.putFloat(at + i, value);
        } else {
          out.putDouble(at + i, value);
        }
      }
    }

    private void copy(WritableColumnVector out, int at, long from, int count) {
      for (int done = 0; done < count; ) {
        int step = Math.min(count - done, BodyBuffer.WINDOW_BYTES / width);
        int position = values.load((from + done) * width, step * width);
        if (width == Float.BYTES) {
          out.putFloatsLittleEndian(at + done, step, values.window(), position);
        } else {
          out.putDoublesLittleEndian(at + done, step, values.window(), position);
        }
        done += step;
      }
    }
  }

  /** Reads the nanoseconds that a timestamp has beyond its microsecond. */
  static final class RemainderDecoder extends Decoder {
    private final BodyBuffer values;

    RemainderDecoder(FileInput source, ColumnData node) {
      super(source, node, Short.BYTES);
      values = values(node, Long.BYTES);
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      for (int i = 0; i < count; i++) {
        out.putShort(at + i, Nanoseconds.remainder(values.signed(from + i, Long.BYTES)));
      }
    }
  }

  /** Reads numbers of any width as another kind of number, exactly. */
  static final class NumberDecoder extends Decoder {
    private final BodyBuffer values;
    private final ColumnLayout layout;
    private final byte[] bigEndian;
    private final DataType type;

    NumberDecoder(FileInput source, ColumnData node, int width, DataType type) {
      super(source, node, type instanceof DecimalType ? 24 : type.defaultSize());
      values = values(node, width);
      layout = node.column().layout();
      bigEndian = new byte[width];
      this.type = type;
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      for (int i = 0; i < count; i++) {
        Number number = number(from + i);
        if (!ExactNumbers.put(number, type, out, at + i)) {
          throw refused(
              values.offsetOf((from + i) * bigEndian.length),
              "the value " + ExactNumbers.misfit(number, type));
        }
      }
    }

    private Number number(long index) {
      int width = bigEndian.length;
      if (layout instanceof ColumnLayout.Floats) {
        long bits = values.signed(index, width);
        if (width == Double.BYTES) {
          return Double.longBitsToDouble(bits);
        }
        return toFloat((int) bits, width);
      }
      int position = values.load(index * width, width);
      for (int b = 0; b < width; b++) {
        bigEndian[b] = values.window()[position + width - 1 - b];
      }
      boolean isUnsigned = layout instanceof ColumnLayout.Integers integers && !integers.signed();
      return new BigDecimal(
          isUnsigned ? new BigInteger(1, bigEndian) : new BigInteger(bigEndian),
          layout instanceof ColumnLayout.Decimals decimals ? decimals.scale() : 0);
    }
  }

  /** A view is a length, then up to 12 bytes, or else a prefix, a buffer and a place in it. */
  static final class ViewDecoder extends Decoder {
    private static final int VIEW_BYTES = 16;
    private static final int INLINE_BYTES = 12;
    private static final int FIRST_DATA_BUFFER = 2;

    private final BodyBuffer views;

    ViewDecoder(FileInput source, ColumnData node) {
      super(source, node, Long.BYTES);
      views = values(node, VIEW_BYTES);
    }

    @Override
    double childBytes(long from, long to) {
      double bytes = 0;
      for (long index = from; index < to; index++) {
        bytes += length(index);
      }
      return bytes;
    }

    @Override
    void decodeValues(WritableColumnVector out, int at, long from, int count) {
      for (int i = 0; i < count; i++) {
        long index = from + i;
        int length = length(index);
        boolean inline = length <= INLINE_BYTES;
        BodyBuffer data = inline ? views : data(index);
        int position =
            data.load(inline ? index * VIEW_BYTES + Integer.BYTES : word(index, 3), length);
        out.putByteArray(at + i, data.window(), position, length);
      }
    }

    private int length(long index) {
      int length = word(index, 0);
      if (length < 0
          || (length > INLINE_BYTES
              && (word(index, 3) < 0 || word(index, 3) > data(index).size() - length))) {
        throw corrupt(
            views.offsetOf(index * VIEW_BYTES),
            "a view of " + length + " bytes outside its buffer");
      }
      return length;
    }

    private BodyBuffer data(long index) {
      int number = word(index, 2);
      int count = node.buffers().size() - FIRST_DATA_BUFFER;
      if (number < 0 || number >= count) {
        throw corrupt(
            views.offsetOf(index * VIEW_BYTES), "a view into buffer " + number + " of " + count);
      }
      return node.buffers().get(FIRST_DATA_BUFFER + number);
    }

    private int word(long index, int word) {
      return (int) views.signed(4 * index + word, Integer.BYTES);
    }
  }
}
