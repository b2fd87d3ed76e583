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
record FileTimes(RebaseSpec datetime, @Nullable RebaseSpec int96) {
  /** The session's settings, which decide for a file whose footer does not. */
  record Defaults(String datetimeMode, @Nullable String int96Mode) implements Serializable {
    static Defaults of(SQLConf settings, scala.collection.immutable.Map<String, String> options) {
      ParquetOptions parquet = new ParquetOptions(options, settings);
      boolean plainInt96 =
          settings.isParquetINT96AsTimestamp() && !settings.isParquetINT96TimestampConversion();
      return new Defaults(
          parquet.datetimeRebaseModeInRead(), plainInt96 ? parquet.int96RebaseModeInRead() : null);
    }

    FileTimes forFile(Map<String, String> footer) {
      return new FileTimes(
          DataSourceUtils.datetimeRebaseSpec(footer::get, datetimeMode),
          int96Mode == null ? null : DataSourceUtils.int96RebaseSpec(footer::get, int96Mode));
    }
  }
}
