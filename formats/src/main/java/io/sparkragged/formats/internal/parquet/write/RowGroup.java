package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The rows of one row group, held as compressed pages until the group is complete. */
final class RowGroup {
  private final MessageType fileSchema;
  private final Map<String, PagedColumn> byName = new LinkedHashMap<>();
  private final PagedColumn[] paged;
  private final FallbackColumns fallbackColumns;
  private int rows;

  RowGroup(
      StructType schema,
      MessageType fileSchema,
      ParquetProperties properties,
      PageCompressor compressor,
      FallbackColumns fallbackColumns) {
    this.fileSchema = fileSchema;
    this.fallbackColumns = fallbackColumns;
    PageBuffers buffers = new PageBuffers();
    for (ColumnDescriptor leaf : fileSchema.getColumns()) {
      String name = leaf.getPath()[0];
      int ordinal = fileSchema.getFieldIndex(name);
      StructField field = schema.fields()[ordinal];
      if (PagedColumn.supports(field.dataType())) {
        byName.put(name, new PagedColumn(field, ordinal, leaf, properties, compressor, buffers));
      }
    }
    paged = byName.values().toArray(PagedColumn[]::new);
    fallbackColumns.startRowGroup();
  }

  int rows() {
    return rows;
  }

  /** Adds a row, and returns about how many bytes the group now holds. */
  long add(InternalRow row) throws IOException {
    rows++;
    long bytes = fallbackColumns.add(row);
    for (PagedColumn column : paged) {
      bytes += column.add(row);
    }
    return bytes;
  }

  void writeTo(ParquetFileWriter file) throws IOException {
    fallbackColumns.endRowGroup();
    file.startBlock(rows);
    for (int ordinal = 0; ordinal < fileSchema.getFieldCount(); ordinal++) {
      String name = fileSchema.getFieldName(ordinal);
      PagedColumn column = byName.get(name);
      if (column == null) {
        fallbackColumns.writeTo(file, name);
      } else {
        column.writeTo(file);
      }
    }
    file.endBlock();
  }
}
