package io.sparkragged.formats.internal.arrow.read;

import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/**
 * The columns and options of a scan.
 *
 * @param truncateTimes whether a time finer than Spark's unit is rounded down instead of refused
 */
public record ReadSettings(StructType columns, boolean caseSensitive, boolean truncateTimes)
    implements Serializable {}
