package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import scala.Function1;

/**
 * Dates and zoned timestamps. They are gathered as numbers. When the page ends, those old enough
 * for the calendars to differ go through Spark's function, which keeps, rebases or refuses them.
 */
final class TimeValues {
  private TimeValues() {}

  static PageValues ofTimestamps(PrimitiveType stored) {
    return stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation annotation
        ? new Timestamps(
            SQLConf.PARQUET_REBASE_MODE_IN_WRITE(),
            "Parquet",
            annotation.getUnit() == LogicalTypeAnnotation.TimeUnit.MILLIS)
        : new Int96Timestamps();
  }

  /** The setting is a string in some Spark versions, and the mode itself in others. */
  private static scala.Enumeration.Value mode(ConfigEntry<?> setting) {
    Object mode = SQLConf.get().getConf(setting);
    return LegacyBehaviorPolicy.withName(mode.toString());
  }

  static final class Dates extends NumberValues {
    private final Function1<Object, Object> rebase =
        DataSourceUtils.createDateRebaseFuncInWrite(
            mode(SQLConf.PARQUET_REBASE_MODE_IN_WRITE()), "Parquet");

    Dates() {
      super(Integer.BYTES, Integer.BYTES, false, SpecializedGetters::getInt);
    }

    @Override
    void finish() {
      int firstModern = RebaseDateTime.lastSwitchGregorianDay();
      byte[] days = plain.array();
      for (int at = 0; at < plain.size(); at += Integer.BYTES) {
        int day = ByteBuilder.getInt(days, at);
        if (day < firstModern) {
          ByteBuilder.putInt(days, at, (Integer) rebase.apply(day));
        }
      }
    }
  }

  private static class Timestamps extends NumberValues {
    private final Function1<Object, Object> rebase;
    private final boolean inMillis;

    Timestamps(ConfigEntry<?> setting, String format, boolean inMillis) {
      super(Long.BYTES, Long.BYTES, false, SpecializedGetters::getLong);
      this.inMillis = inMillis;
      rebase = DataSourceUtils.createTimestampRebaseFuncInWrite(mode(setting), format);
    }

    @Override
    final void finish() {
      long firstModern = RebaseDateTime.lastSwitchGregorianTs();
      byte[] times = plain.array();
      int size = plain.size();
      for (int at = 0; at < size; at += Long.BYTES) {
        long micros = ByteBuilder.getLong(times, at);
        if (micros < firstModern) {
          ByteBuilder.putLong(times, at, (Long) rebase.apply(micros));
        }
      }
      for (int at = 0; inMillis && at < size; at += Long.BYTES) {
        ByteBuilder.putLong(times, at, Math.floorDiv(ByteBuilder.getLong(times, at), 1000L));
      }
    }
  }

  /** Held as microseconds, and stored as the nanoseconds of the day and then the Julian day. */
  private static final class Int96Timestamps extends Timestamps {
    private static final int BYTES = 12;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    private final ByteBuilder encoded = new ByteBuilder();

    Int96Timestamps() {
      super(SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE(), "Parquet INT96", false);
    }

    /** The type has no order, so a footer keeps the bounds only where they are equal. */
    @Override
    void addBoundsTo(Statistics<?> statistics) {
      byte[] times = plain.array();
      long first = ByteBuilder.getLong(times, 0);
      long other = first;
      for (int at = 0; at < plain.size() && other == first; at += Long.BYTES) {
        other = ByteBuilder.getLong(times, at);
      }
      for (long micros : new long[] {first, other}) {
        byte[] bound = new byte[BYTES];
        put(bound, 0, micros);
        statistics.updateStats(Binary.fromConstantByteArray(bound));
      }
    }

    @Override
    Dictionary newDictionary(int maxBytes) {
      return super.newDictionary(maxBytes / BYTES * Long.BYTES);
    }

    @Override
    ByteBuilder encodePlain(ByteBuilder held) {
      int count = held.size() / Long.BYTES;
      byte[] times = held.array();
      encoded.clear();
      byte[] target = encoded.reserve((long) count * BYTES);
      for (int i = 0; i < count; i++) {
        put(target, i * BYTES, ByteBuilder.getLong(times, i * Long.BYTES));
      }
      encoded.resize(count * BYTES);
      return encoded;
    }

    private static void put(byte[] target, int at, long micros) {
      long julian = micros + JULIAN_DAY_OF_EPOCH * MICROS_PER_DAY;
      ByteBuilder.putLong(target, at, julian % MICROS_PER_DAY * 1000);
      ByteBuilder.putInt(target, at + Long.BYTES, (int) (julian / MICROS_PER_DAY));
    }
  }
}
