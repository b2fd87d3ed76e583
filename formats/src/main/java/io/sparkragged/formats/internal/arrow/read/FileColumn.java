package io.sparkragged.formats.internal.arrow.read;

import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;

/**
 * A column, or a part of one, as a file's schema describes it.
 *
 * @param path the column's dotted name, for error messages
 * @param type the Spark type that holds its values
 */
record FileColumn(
    String name, String path, ColumnLayout layout, DataType type, List<FileColumn> children) {

  boolean isNanosecondTimestamp() {
    return layout instanceof ColumnLayout.Times times
        && times.nanosPerUnit() == 1
        && !(type instanceof DayTimeIntervalType);
  }
}
