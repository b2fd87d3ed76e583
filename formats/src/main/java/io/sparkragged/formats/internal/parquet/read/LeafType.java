package io.sparkragged.formats.internal.parquet.read;

import java.util.Map;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** Turns a leaf's stored values, once they are in a vector, into those of the requested type. */
@FunctionalInterface
interface LeafType {
  LeafType AS_STORED = (vector, from, to) -> {};

  Map<DataType, PrimitiveTypeName> STORED_AS =
      Map.of(
          DataTypes.IntegerType, PrimitiveTypeName.INT32,
          DataTypes.LongType, PrimitiveTypeName.INT64,
          DataTypes.FloatType, PrimitiveTypeName.FLOAT,
          DataTypes.DoubleType, PrimitiveTypeName.DOUBLE,
          DataTypes.StringType, PrimitiveTypeName.BINARY,
          DataTypes.DateType, PrimitiveTypeName.INT32,
          DataTypes.TimestampType, PrimitiveTypeName.INT64,
          DataTypes.TimestampNTZType, PrimitiveTypeName.INT64);

  void convert(WritableColumnVector vector, int from, int to);

  static boolean canRead(DataType type) {
    return STORED_AS.containsKey(type);
  }

  /** Returns null if the file holds another type, which Spark may widen or refuse. */
  static @Nullable LeafType of(PrimitiveType stored, DataType wanted, FileTimes times) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    boolean zoned = wanted.equals(DataTypes.TimestampType);
    if (zoned && stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
      return times.int96() == null ? null : timestamps(times.int96(), "Parquet INT96");
    } else if (stored.getPrimitiveTypeName() != STORED_AS.get(wanted)) {
      return null;
    } else if (wanted.equals(DataTypes.DateType)) {
      return LogicalTypeAnnotation.dateType().equals(annotation) ? dates(times.datetime()) : null;
    } else if (zoned || wanted.equals(DataTypes.TimestampNTZType)) {
      LeafType micros = zoned ? timestamps(times.datetime(), "Parquet") : AS_STORED;
      if (LogicalTypeAnnotation.timestampType(zoned, TimeUnit.MILLIS).equals(annotation)) {
        return fromMillis(micros);
      }
      return LogicalTypeAnnotation.timestampType(zoned, TimeUnit.MICROS).equals(annotation)
          ? micros
          : null;
    }
    boolean isPlain =
        annotation == null
            || annotation.equals(LogicalTypeAnnotation.stringType())
            || (annotation instanceof LogicalTypeAnnotation.IntLogicalTypeAnnotation integer
                && integer.isSigned());
    return isPlain ? AS_STORED : null;
  }

  private static boolean isGregorian(RebaseSpec calendar) {
    return calendar.mode().toString().equals("CORRECTED");
  }

  /** Spark's function rebases or refuses the days on which the calendars differ. */
  private static LeafType dates(RebaseSpec calendar) {
    if (isGregorian(calendar)) {
      return AS_STORED;
    }
    Function1<Object, Object> rebase =
        DataSourceUtils.createDateRebaseFuncInRead(calendar.mode(), "Parquet");
    int firstModern = RebaseDateTime.lastSwitchJulianDay();
    return (vector, from, to) -> {
      for (int i = from; i < to; i++) {
        if (vector.getInt(i) < firstModern) {
          vector.putInt(i, (Integer) rebase.apply(vector.getInt(i)));
        }
      }
    };
  }

  private static LeafType timestamps(RebaseSpec calendar, String format) {
    if (isGregorian(calendar)) {
      return AS_STORED;
    }
    Function1<Object, Object> rebase =
        DataSourceUtils.createTimestampRebaseFuncInRead(calendar, format);
    long firstModern = RebaseDateTime.lastSwitchJulianTs();
    return (vector, from, to) -> {
      for (int i = from; i < to; i++) {
        if (vector.getLong(i) < firstModern) {
          vector.putLong(i, (Long) rebase.apply(vector.getLong(i)));
        }
      }
    };
  }

  private static LeafType fromMillis(LeafType micros) {
    return (vector, from, to) -> {
      for (int i = from; i < to; i++) {
        vector.putLong(i, Math.multiplyExact(vector.getLong(i), 1000L));
      }
      micros.convert(vector, from, to);
    };
  }
}
