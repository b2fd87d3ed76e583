package io.sparkragged.formats.internal.parquet.read;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.types.StructType;

/** Loads the lists' pages a row group at a time, without the pages that a filter rules out. */
final class RowGroups {
  private final ParquetFileReader reader;
  private final MessageType lists;
  private final MessageType scanned;
  private final FilterCompat.Filter filter;

  RowGroups(
      ParquetFileReader reader,
      MessageType lists,
      StructType required,
      FilterCompat.Filter filter) {
    this.reader = reader;
    this.lists = lists;
    this.filter = filter;
    List<Type> named =
        reader.getFileMetaData().getSchema().getFields().stream()
            .filter(
                field ->
                    Arrays.stream(required.fieldNames())
                        .anyMatch(field.getName()::equalsIgnoreCase))
            .toList();
    scanned = new MessageType(lists.getName(), named);
    reader.setRequestedSchema(lists);
  }

  PageReadStore read(int group) throws IOException {
    if (!FilterCompat.isFilteringRequired(filter)) {
      return reader.readRowGroup(group);
    }
    // The reader loads the page indexes of the requested columns, and the filter needs its own.
    reader.setRequestedSchema(scanned);
    RowRanges ranges =
        ColumnIndexFilter.calculateRowRanges(
            filter,
            reader.getColumnIndexStore(group),
            scanned.getPaths().stream().map(ColumnPath::get).collect(Collectors.toSet()),
            reader.getRowGroups().get(group).getRowCount());
    reader.setRequestedSchema(lists);
    return ranges.rowCount() == 0
        ? reader.readRowGroup(group)
        : reader.readFilteredRowGroup(group, ranges);
  }
}
