package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.Nanoseconds;
import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/** The columns and options of a scan. */
public record ReadSettings(StructType columns, boolean caseSensitive, Nanoseconds nanoseconds)
    implements Serializable {}
