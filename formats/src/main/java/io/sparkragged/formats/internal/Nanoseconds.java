package io.sparkragged.formats.internal;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.AccumulatorV2;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * What a scan does with the digits of a time that Spark's microseconds cannot hold.
 *
 * @param prefix starts the names of the columns that hold those digits, unless it is empty
 * @param cutColumns takes the columns that lose digits, if the user is to be told
 */
public record Nanoseconds(
    String prefix, boolean truncates, @Nullable CollectionAccumulator<String> cutColumns)
    implements Serializable {
  public static final String TRUNCATE = "truncateTimes";
  public static final String WARN = "warn";
  public static final String PREFIX = "nanosecondsPrefix";

  /** The type of a count of nanoseconds within a microsecond. */
  public static final DataType TYPE = DataTypes.ShortType;

  public static Nanoseconds of(SparkSession spark, Options options, String byDefault) {
    String mode = options.get(TRUNCATE, byDefault).toLowerCase(Locale.ROOT);
    if (!List.of("true", "false", WARN).contains(mode)) {
      throw options.invalid(TRUNCATE, "true, false or warn");
    }
    Warnings warnings = null;
    if (mode.equals(WARN)) {
      warnings = new Warnings(!options.get(PREFIX, "").isEmpty());
      spark.sparkContext().register(warnings);
    }
    return new Nanoseconds(options.get(PREFIX, ""), !mode.equals("false"), warnings);
  }

  /** Adds the column of nanoseconds for each of the named columns, if the prefix asks for them. */
  public static StructType addColumns(StructType schema, String prefix, List<String> times) {
    StructType all = schema;
    for (String time : prefix.isEmpty() ? List.<String>of() : times) {
      all = all.add(prefix + time, TYPE);
    }
    return all;
  }

  public static short remainder(long nanos) {
    return (short) Math.floorMod(nanos, 1000);
  }

  /** The column whose nanoseconds a column holds, if it is such a one. */
  public Optional<String> timeOf(String column) {
    return !prefix.isEmpty() && column.startsWith(prefix)
        ? Optional.of(column.substring(prefix.length()))
        : Optional.empty();
  }

  /** Notes that a value of a column has lost digits. */
  public void cut(String column) {
    if (cutColumns != null && !cutColumns.value().contains(column)) {
      cutColumns.add(column);
    }
  }

  /** Runs on the driver, where the user sees it, and not through the log, which jobs turn off. */
  private static final class Warnings extends CollectionAccumulator<String> {
    private static final long serialVersionUID = 1L;

    private final boolean givesDigits;

    Warnings(boolean givesDigits) {
      this.givesDigits = givesDigits;
    }

    @Override
    public synchronized void merge(AccumulatorV2<String, List<String>> task) {
      for (String column : task.value()) {
        if (!value().contains(column)) {
          add(column);
          System.err.printf(
              "Warning: '%s' has nanoseconds, and its values are rounded down to Spark's microseconds%s."
                  + " To keep the digits, read it as bigint with a schema; the read option %s=true ends this warning.%n",
              column,
              givesDigits ? ", after their digits have been taken for ordering" : "",
              TRUNCATE);
        }
      }
    }
  }
}
