package io.sparkragged.formats.internal.parquet;

import io.sparkragged.formats.internal.ExactNumbers;
import io.sparkragged.formats.internal.HalfFloats;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.TypeMerger;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BiFunction;
import java.util.function.LongUnaryOperator;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Turns the stored values of one file into what they mean. A value that would change is refused.
 *
 * @param rebaseInt96 moves microseconds from the file's calendar to Spark's
 */
record LeafConversions(String file, Nanoseconds nanoseconds, LongUnaryOperator rebaseInt96) {
  private static final long NANOS_PER_MICRO = 1000;
  private static final long MICROS_PER_DAY = 86_400_000_000L;
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  /** Returns null if the values are wanted as they are stored. */
  Conversion.@Nullable Leaf of(Meaning meaning, DataType stored, DataType wanted, String name) {
    boolean timestamp = isTimestamp(wanted) && isTimestamp(meaning.type());
    boolean interval =
        wanted instanceof DayTimeIntervalType && meaning.type() instanceof DayTimeIntervalType;
    if (meaning instanceof Meaning.Nulls) {
      return (from, to, i) -> to.putNull(i);
    } else if (meaning instanceof Meaning.Count count && (timestamp || interval)) {
      return counts(count.nanosPerUnit(), stored, name);
    } else if (meaning instanceof Meaning.Int96 && (timestamp || wanted instanceof LongType)) {
      return int96(wanted, name);
    } else if (meaning instanceof Meaning.Interval && interval) {
      return (from, to, i) -> to.putLong(i, interval(bytes(from, i), name));
    } else if (meaning instanceof Meaning.HalfFloat && wanted instanceof FloatType) {
      return (from, to, i) -> to.putFloat(i, HalfFloats.toFloat(bytes(from, i).getShort()));
    } else if (meaning instanceof Meaning.HalfFloat && wanted instanceof DoubleType) {
      return (from, to, i) -> to.putDouble(i, HalfFloats.toFloat(bytes(from, i).getShort()));
    } else if (meaning instanceof Meaning.DecimalBytes decimal
        && ExactNumbers.converts(meaning.type(), wanted)) {
      return exactly(
          (from, i) -> new BigDecimal(new BigInteger(from.getBinary(i)), decimal.scale()),
          wanted,
          name);
    } else if (wanted.equals(stored)
        || (meaning instanceof Meaning.Count
            && (wanted instanceof LongType || wanted.typeName().startsWith("time(")))
        || (meaning instanceof Meaning.Bytes && wanted instanceof StringType)) {
      return null;
    }
    throw refused(
        name,
        "%s, which cannot be read as %s"
            .formatted(meaning.type().catalogString(), wanted.catalogString()));
  }

  /** Returns null unless these are numbers that {@link #differ}. */
  Conversion.@Nullable Leaf numbers(DataType stored, DataType wanted, String name) {
    return differ(stored, wanted) ? exactly(LeafConversions::number, wanted, name) : null;
  }

  /**
   * Spark's reader widens integers and floats. It refuses other numbers, or cuts them in silence.
   */
  static boolean differ(DataType stored, DataType wanted) {
    return !stored.equals(wanted)
        && ExactNumbers.converts(stored, wanted)
        && (wanted instanceof DecimalType
            || !wanted.equals(TypeMerger.widerNumber(stored, wanted)));
  }

  /** The nanoseconds that a timestamp has beyond its microsecond. */
  static Conversion remainders(StoredColumn time) {
    return Conversion.ofLeaf(
        Nanoseconds.TYPE,
        time.type(),
        time.meaning() instanceof Meaning.Int96
            ? (from, to, i) -> to.putShort(i, Nanoseconds.remainder(bytes(from, i).getLong()))
            : (from, to, i) -> to.putShort(i, Nanoseconds.remainder(from.getLong(i))));
  }

  private Conversion.Leaf counts(long nanosPerUnit, DataType stored, String name) {
    if (nanosPerUnit == 1) {
      LongUnaryOperator micros = toMicros(name);
      return (from, to, i) -> to.putLong(i, micros.applyAsLong(from.getLong(i)));
    }
    long factor = nanosPerUnit / NANOS_PER_MICRO;
    return stored instanceof LongType
        ? (from, to, i) -> to.putLong(i, scaled(from.getLong(i), factor, 0, name))
        : (from, to, i) -> to.putLong(i, from.getInt(i) * factor);
  }

  private LongUnaryOperator toMicros(String name) {
    boolean[] noted = {false};
    return nanos -> {
      if (!noted[0] && nanos % NANOS_PER_MICRO != 0) {
        if (!nanoseconds.truncates()) {
          throw refused(
              name,
              "nanoseconds, which Spark's microseconds would lose; set the option %s=true, or read it as bigint"
                  .formatted(Nanoseconds.TRUNCATE));
        }
        nanoseconds.cut(name);
        noted[0] = true;
      }
      return Math.floorDiv(nanos, NANOS_PER_MICRO);
    };
  }

  private Conversion.Leaf int96(DataType wanted, String name) {
    LongUnaryOperator toMicros = toMicros(name);
    return (from, to, i) -> {
      ByteBuffer value = bytes(from, i);
      long nanos = value.getLong();
      long day = value.getInt() - JULIAN_DAY_OF_EPOCH;
      if (wanted instanceof LongType) {
        to.putLong(i, scaled(day, MICROS_PER_DAY * NANOS_PER_MICRO, nanos, name));
      } else {
        // This may wrap around, which undoes the same in Spark's writer for the last years.
        long micros = day * MICROS_PER_DAY + toMicros.applyAsLong(nanos);
        to.putLong(i, wanted instanceof TimestampType ? rebaseInt96.applyAsLong(micros) : micros);
      }
    };
  }

  /** DuckDB writes negative days, although the format calls them unsigned. */
  private long interval(ByteBuffer value, String name) {
    if (value.getInt() != 0) {
      throw refused(
          name,
          "an interval with months, which have no fixed length; leave it out of the query or of the schema, or write it as days or seconds");
    }
    int days = value.getInt();
    return scaled(days, MICROS_PER_DAY, Integer.toUnsignedLong(value.getInt()) * 1000, name);
  }

  private Conversion.Leaf exactly(
      BiFunction<WritableColumnVector, Integer, Number> stored, DataType wanted, String name) {
    return (from, to, i) -> {
      Number number = stored.apply(from, i);
      if (!ExactNumbers.put(number, wanted, to, i)) {
        throw refused(name, ExactNumbers.misfit(number, wanted));
      }
    };
  }

  private static Number number(WritableColumnVector vector, int index) {
    DataType type = vector.dataType();
    if (type instanceof DecimalType decimal) {
      return vector.getDecimal(index, decimal.precision(), decimal.scale()).toJavaBigDecimal();
    } else if (type instanceof DoubleType) {
      return vector.getDouble(index);
    } else if (type instanceof FloatType) {
      return vector.getFloat(index);
    }
    long whole =
        switch (type.defaultSize()) {
          case Long.BYTES -> vector.getLong(index);
          case Integer.BYTES -> vector.getInt(index);
          case Short.BYTES -> vector.getShort(index);
          default -> vector.getByte(index);
        };
    return whole;
  }

  private long scaled(long count, long factor, long rest, String name) {
    try {
      return Math.addExact(Math.multiplyExact(count, factor), rest);
    } catch (ArithmeticException overflow) {
      throw refused(
          name, "a time that is too large for its type; leave the column out, or give a schema");
    }
  }

  private static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }

  private static ByteBuffer bytes(WritableColumnVector vector, int index) {
    return ByteBuffer.wrap(vector.getBinary(index)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private RefusedColumnException refused(String name, String what) {
    return new RefusedColumnException(file, name, "holds " + what);
  }
}
