package io.sparkragged.bridge.internal;

import io.sparkragged.kernels.KernelContext;
import java.util.function.ToLongFunction;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The {@code spark.ragged.*} settings of the current SparkSession. */
public final class Settings {
  public static final String VECTORIZED = "spark.ragged.vectorized";
  public static final String BATCH_ROWS = "spark.ragged.batchRows";
  public static final String BATCH_BYTES = "spark.ragged.batchBytes";
  public static final String MAX_ROW_ELEMENTS = "spark.ragged.maxRowElements";

  public static final String PARQUET_LIST_READER = "spark.ragged.parquet.listReader";
  public static final String MAX_AGGREGATE_BYTES = "spark.ragged.maxAggregateBytes";
  public static final String MAX_BROADCAST_BYTES = "spark.ragged.maxBroadcastBytes";

  private static final int DEFAULT_BATCH_ROWS = 1024;
  private static final long DEFAULT_BATCH_BYTES = 8L << 20;
  private static final long DEFAULT_BROADCAST_BYTES = 64L << 20;

  /** Past this a batch is no faster, and the rows waiting beside it could not be addressed. */
  private static final long MAX_BATCH_BYTES = 1L << 30;

  private Settings() {}

  public static boolean vectorized() {
    return isOn(VECTORIZED);
  }

  public static boolean parquetListReader() {
    return isOn(PARQUET_LIST_READER);
  }

  /** A kernel knows no settings, so its error calls a limit by the last part of its name. */
  public static String nameIn(String reason) {
    return reason.replace("maxRowElements", MAX_ROW_ELEMENTS);
  }

  private static boolean isOn(String key) {
    String value = SQLConf.get().getConfString(key, "true").trim();
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid(key, value, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  public static int batchRows() {
    return (int) positive(BATCH_ROWS, DEFAULT_BATCH_ROWS, Long::parseLong, Integer.MAX_VALUE);
  }

  public static long batchBytes() {
    return positive(
        BATCH_BYTES, DEFAULT_BATCH_BYTES, JavaUtils::byteStringAsBytes, MAX_BATCH_BYTES);
  }

  public static long maxAggregateBytes() {
    return positive(
        MAX_AGGREGATE_BYTES, Long.MAX_VALUE, JavaUtils::byteStringAsBytes, Long.MAX_VALUE);
  }

  /** It is 0 where Spark's own broadcasts are turned off. */
  public static long maxBroadcastBytes(SparkSession spark) {
    SQLConf conf = spark.sessionState().conf();
    return conf.autoBroadcastJoinThreshold() < 0
        ? 0
        : SQLConf.withExistingConf(
            conf,
            () ->
                positive(
                    MAX_BROADCAST_BYTES,
                    DEFAULT_BROADCAST_BYTES,
                    JavaUtils::byteStringAsBytes,
                    1L << 30));
  }

  public static int maxRowElements() {
    return (int)
        positive(
            MAX_ROW_ELEMENTS,
            KernelContext.DEFAULT_MAX_ROW_ELEMENTS,
            Long::parseLong,
            Integer.MAX_VALUE);
  }

  /** Values past {@code most} mean "as many as can be", so they are held to it and not refused. */
  private static long positive(
      String key, long fallback, ToLongFunction<String> parser, long most) {
    String text = SQLConf.get().getConfString(key, Long.toString(fallback)).trim();
    long value;
    try {
      value = parser.applyAsLong(text);
    } catch (IllegalArgumentException e) {
      value = 0;
    }
    if (value < 1) {
      throw invalid(key, text, "a positive whole number");
    }
    return Math.min(value, most);
  }

  private static IllegalArgumentException invalid(String key, String value, String expected) {
    return new IllegalArgumentException(key + " is '" + value + "' but must be " + expected);
  }
}
