package io.sparkragged.formats.internal.parquet.read;

import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * The calendars of one file's dates and timestamps.
 *
 * @param int96 null if the session does not read INT96 as a plain timestamp
 */
public record FileTimes(RebaseSpec datetime, @Nullable RebaseSpec int96) {
  /** The session's settings, which decide for a file whose footer does not. */
  public record Defaults(String datetimeMode, String int96Mode, boolean plainInt96)
      implements Serializable {
    public static Defaults of(
        SQLConf settings, scala.collection.immutable.Map<String, String> options) {
      ParquetOptions parquet = new ParquetOptions(options, settings);
      return new Defaults(
          parquet.datetimeRebaseModeInRead(),
          parquet.int96RebaseModeInRead(),
          hasPlainInt96(settings));
    }

    public static boolean hasPlainInt96(SQLConf settings) {
      return settings.isParquetINT96AsTimestamp() && !settings.isParquetINT96TimestampConversion();
    }

    public FileTimes forFile(Map<String, String> footer) {
      return new FileTimes(
          DataSourceUtils.datetimeRebaseSpec(footer::get, datetimeMode),
          plainInt96 ? int96(footer) : null);
    }

    public RebaseSpec int96(Map<String, String> footer) {
      return DataSourceUtils.int96RebaseSpec(footer::get, int96Mode);
    }
  }
}
