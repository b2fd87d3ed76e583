package io.sparkragged.formats.internal.parquet;

import java.util.List;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** What the values of a leaf stand for, where Spark would refuse or misread them. */
sealed interface Meaning {
  /** The type of a {@link Nulls} leaf until files are merged. No Parquet file can have it. */
  DataType UNTYPED = DataTypes.CalendarIntervalType;

  /** The type to infer. */
  DataType type();

  /** The annotation UNKNOWN: only NULLs, which fit any type. */
  record Nulls() implements Meaning {
    @Override
    public DataType type() {
      return UNTYPED;
    }
  }

  /** A timestamp, duration or time of day that is an integer of some unit. */
  record Count(DataType type, long nanosPerUnit) implements Meaning {}

  /** The nanoseconds of the day, and then the Julian day. */
  record Int96() implements Meaning {
    @Override
    public DataType type() {
      return DataTypes.TimestampType;
    }
  }

  /** Months, days and milliseconds. */
  record Interval() implements Meaning {
    @Override
    public DataType type() {
      return DataTypes.createDayTimeIntervalType();
    }
  }

  record HalfFloat() implements Meaning {
    @Override
    public DataType type() {
      return DataTypes.FloatType;
    }
  }

  /** A decimal of more digits than Spark's, or of varying length, on which its reader can fail. */
  record DecimalBytes(int precision, int scale) implements Meaning {
    @Override
    public DataType type() {
      int most = DecimalType.MAX_PRECISION();
      return DataTypes.createDecimalType(Math.min(precision, most), Math.min(scale, most));
    }
  }

  /** Bytes that Spark has no type for, such as a UUID or a geometry. */
  record Bytes() implements Meaning {
    @Override
    public DataType type() {
      return DataTypes.BinaryType;
    }
  }

  default boolean isNanosecondTimestamp() {
    return this instanceof Int96
        || (this instanceof Count count
            && count.nanosPerUnit() == 1
            && !(type() instanceof DayTimeIntervalType));
  }

  /**
   * Returns null for a leaf that Spark reads well.
   *
   * @param durationNanos the leaf's unit if Arrow's schema calls it a duration, and else 0
   */
  static @Nullable Meaning of(SchemaElement leaf, long durationNanos) {
    LogicalType logical = leaf.isSetLogicalType() ? leaf.getLogicalType() : new LogicalType();
    ConvertedType converted = leaf.getConverted_type();
    DataType interval = DataTypes.createDayTimeIntervalType();
    boolean bytes =
        leaf.getType() == Type.BYTE_ARRAY || leaf.getType() == Type.FIXED_LEN_BYTE_ARRAY;
    if (converted == ConvertedType.INTERVAL) {
      return new Interval();
    } else if (logical.isSetUNKNOWN()) {
      return new Nulls();
    } else if (logical.isSetTIMESTAMP() && logical.getTIMESTAMP().getUnit().isSetNANOS()) {
      boolean zoned = logical.getTIMESTAMP().isIsAdjustedToUTC();
      return new Count(zoned ? DataTypes.TimestampType : DataTypes.TimestampNTZType, 1);
    } else if (logical.isSetTIME()) {
      TimeUnit unit = logical.getTIME().getUnit();
      return new Count(interval, unit.isSetNANOS() ? 1 : unit.isSetMICROS() ? 1000 : 1_000_000);
    } else if (converted == ConvertedType.TIME_MILLIS || converted == ConvertedType.TIME_MICROS) {
      return new Count(interval, converted == ConvertedType.TIME_MICROS ? 1000 : 1_000_000);
    } else if (durationNanos > 0 && leaf.getType() == Type.INT64) {
      return new Count(interval, durationNanos);
    } else if (leaf.getType() == Type.INT96) {
      return new Int96();
    } else if (bytes
        && converted == ConvertedType.DECIMAL
        && (leaf.getType() == Type.BYTE_ARRAY
            || leaf.getPrecision() > DecimalType.MAX_PRECISION())) {
      return new DecimalBytes(leaf.getPrecision(), leaf.getScale());
    } else if (!bytes || !leaf.isSetLogicalType() || converted != null) {
      return null;
    }
    // The parquet-java of Spark 3.5 has no name for FLOAT16, the only later type of two bytes.
    String name = logical.isSet() ? logical.getSetField().name() : "";
    if (name.equals("FLOAT16") || (name.isEmpty() && leaf.getType_length() == Short.BYTES)) {
      return new HalfFloat();
    }
    return List.of("STRING", "ENUM", "JSON", "DECIMAL").contains(name) ? null : new Bytes();
  }
}
