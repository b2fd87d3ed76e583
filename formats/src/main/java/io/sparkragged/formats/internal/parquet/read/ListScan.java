package io.sparkragged.formats.internal.parquet.read;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a scan asks of the list reader.
 *
 * @param filter null if every row is read
 */
record ListScan(
    StructType required, int batchRows, FileTimes.Defaults times, @Nullable PageFilter filter)
    implements Serializable {
  private static final String ROW_INDEX = ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME();

  /** The columns for Spark's reader. Under a filter, it also has to tell which rows it has read. */
  StructType otherColumns() {
    StructType others =
        new StructType(
            Arrays.stream(required.fields())
                .filter(field -> !ListColumn.canRead(field))
                .toArray(StructField[]::new));
    return addsRowIndex() ? others.add(ROW_INDEX, DataTypes.LongType) : others;
  }

  boolean addsRowIndex() {
    return filter != null && required.getFieldIndex(ROW_INDEX).isEmpty();
  }

  /** The place of the row index among the {@link #otherColumns}, or -1 without a filter. */
  int rowIndexOrdinal() {
    return filter == null ? -1 : otherColumns().fieldIndex(ROW_INDEX);
  }
}
