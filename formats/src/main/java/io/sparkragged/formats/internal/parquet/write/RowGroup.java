package io.sparkragged.formats.internal.parquet.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** The rows of one row group, held as compressed pages until the group is complete. */
final class RowGroup {
  private final MessageType fileSchema;

  /** For each field; none for a field that is left to Spark. */
  private final List<List<PagedColumn>> leaves = new ArrayList<>();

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
    for (int ordinal = 0; ordinal < schema.length(); ordinal++) {
      List<ColumnDescriptor> stored =
          new MessageType(fileSchema.getName(), fileSchema.getType(ordinal)).getColumns();
      List<PagedColumn> columns = new ArrayList<>();
      for (LeafPath path : LeafPath.of(schema, ordinal)) {
        columns.add(
            new PagedColumn(path, stored.get(columns.size()), properties, compressor, buffers));
      }
      leaves.add(columns);
    }
    paged = leaves.stream().flatMap(List::stream).toArray(PagedColumn[]::new);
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
      if (leaves.get(ordinal).isEmpty()) {
        fallbackColumns.writeTo(file, fileSchema.getFieldName(ordinal));
      }
      for (PagedColumn column : leaves.get(ordinal)) {
        column.writeTo(file);
      }
    }
    file.endBlock();
  }
}
