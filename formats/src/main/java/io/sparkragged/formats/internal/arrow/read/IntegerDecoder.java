package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.Nanoseconds;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;

/** Reads integers, and times as counts of a unit. A value that would change is refused. */
final class IntegerDecoder extends Decoder {
  private final BodyBuffer values;
  private final int width;
  private final boolean signed;
  private final DataType type;
  private final int typeWidth;
  private final Unit unit;
  private boolean hasCut;

  /** Converts the file's time unit to Spark's. Either the multiplier or the divisor is 1. */
  record Unit(long multiplier, long divisor, Nanoseconds finer) {
    static final Unit SAME = new Unit(1, 1, new Nanoseconds("", false, null));

    static Unit between(long fileNanos, long sparkNanos, Nanoseconds finer) {
      return new Unit(
          Math.max(1, fileNanos / sparkNanos), Math.max(1, sparkNanos / fileNanos), finer);
    }
  }

  IntegerDecoder(
      FileInput source, ColumnData node, int width, boolean signed, DataType type, Unit unit) {
    super(source, node, type.defaultSize());
    values = values(node, width);
    this.width = width;
    this.signed = signed;
    this.type = type;
    this.unit = unit;
    typeWidth = type.defaultSize();
  }

  @Override
  void decodeValues(WritableColumnVector out, int at, long from, int count) {
    if (signed
        && width == typeWidth
        && width != Short.BYTES
        && unit.multiplier() == unit.divisor()) {
      copy(out, at, from, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      long value = convert(from + i);
      switch (typeWidth) {
        case Long.BYTES -> out.putLong(at + i, value);
        case Integer.BYTES -> out.putInt(at + i, (int) value);
        case Short.BYTES -> out.putShort(at + i, (short) value);
        default -> out.putByte(at + i, (byte) value);
      }
    }
  }

  private void copy(WritableColumnVector out, int at, long from, int count) {
    for (int done = 0; done < count; ) {
      int step = Math.min(count - done, BodyBuffer.WINDOW_BYTES / width);
      int position = values.load((from + done) * width, step * width);
      switch (width) {
        case Long.BYTES -> out.putLongsLittleEndian(at + done, step, values.window(), position);
        case Integer.BYTES -> out.putIntsLittleEndian(at + done, step, values.window(), position);
        default -> out.putBytes(at + done, step, values.window(), position);
      }
      done += step;
    }
  }

  private long convert(long index) {
    long stored = values.integer(index, width, signed);
    long value = stored * unit.multiplier();
    boolean overflows = Math.multiplyHigh(stored, unit.multiplier()) != value >> 63;
    if (unit.divisor() > 1) {
      value = Math.floorDiv(stored, unit.divisor());
      boolean cuts = !hasCut && stored % unit.divisor() != 0;
      if (cuts && unit.finer().truncates()) {
        unit.finer().cut(node.column().path());
        hasCut = true;
      } else if (cuts) {
        throw refused(
            values.offsetOf(index * width),
            "the value %d, which is finer than %s can hold; set the option truncateTimes, or read it as bigint"
                .formatted(stored, type.catalogString()));
      }
    }
    int unusedBits = Long.SIZE - typeWidth * Byte.SIZE;
    if (overflows || (!signed && stored < 0) || (value << unusedBits) >> unusedBits != value) {
      throw refused(
          values.offsetOf(index * width),
          "the value %s, which is outside the range of %s"
              .formatted(
                  signed ? Long.toString(stored) : Long.toUnsignedString(stored),
                  type.catalogString()));
    }
    return value;
  }
}
