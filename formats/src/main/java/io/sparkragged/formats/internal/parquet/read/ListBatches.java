package io.sparkragged.formats.internal.parquet.read;

import static java.util.Objects.requireNonNull;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * Reads a file split as batches. It decodes the lists, and Spark's reader the other columns. Under
 * a filter, Spark's reader decides which row groups and pages to skip, and the lists follow its row
 * indexes.
 */
final class ListBatches extends AbstractIterator<Object> implements Closeable {
  /** When only lists are read, a batch has about this many elements, to fit the CPU cache. */
  private static final int BATCH_ELEMENTS = 1 << 13;

  private final ParquetFileReader reader;
  private final ListScan scan;
  private final int rowIndexOrdinal;
  private final Map<Integer, ColumnDecoder> decoders = new HashMap<>();

  private @Nullable RowGroups rowGroups;
  private @Nullable Iterator<?> others;
  private @Nullable ColumnarBatch ready;
  private int batchRows;
  private int group = -1;
  private long rowsLeft;
  private long rowsLeftInGroup;

  ListBatches(ParquetFileReader reader, ListScan scan) {
    this.reader = reader;
    this.scan = scan;
    rowIndexOrdinal = scan.rowIndexOrdinal();
  }

  /** Prepares to read the lists, and tells whether that is possible for all of them. */
  boolean prepare() {
    MessageType schema = reader.getFileMetaData().getSchema();
    FileTimes times = scan.times().forFile(reader.getFileMetaData().getKeyValueMetaData());
    StructField[] fields = scan.required().fields();
    List<org.apache.parquet.schema.Type> requested = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      if (ListColumn.canRead(fields[i])) {
        Optional<ListColumn> column = ListColumn.find(fields[i], schema, times);
        if (column.isEmpty()) {
          return false;
        }
        requested.add(column.get().type());
        decoders.put(i, new ColumnDecoder(column.get(), fields[i].dataType()));
      }
    }
    MessageType lists = new MessageType(schema.getName(), requested);
    long elements = 0;
    for (BlockMetaData rowGroup : reader.getRowGroups()) {
      rowsLeft += rowGroup.getRowCount();
      if (rowGroup.getRowCount() <= 0
          || (scan.filter() != null && rowGroup.getRowIndexOffset() < 0)) {
        return false;
      }
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        if (lists.containsPath(chunk.getPath().toArray())) {
          if (!ListColumn.ENCODINGS.containsAll(chunk.getEncodings())) {
            return false;
          }
          elements += chunk.getValueCount();
        }
      }
    }
    batchRows =
        (int) Math.min(scan.batchRows(), 1 + BATCH_ELEMENTS * rowsLeft / Math.max(1, elements));
    FilterCompat.Filter filter =
        scan.filter() == null ? FilterCompat.NOOP : scan.filter().forFile(schema, times);
    rowGroups = new RowGroups(reader, lists, scan.required(), filter);
    return true;
  }

  /** Spark's batches never span row groups, so each list batch can have the same rows. */
  void setOtherColumns(Iterator<?> otherBatches) {
    others = otherBatches;
  }

  /** Reads here, because Spark adds the file's name only to the errors of this method. */
  @Override
  public boolean hasNext() {
    try {
      if (ready == null && rowIndexOrdinal < 0 && rowsLeft > 0) {
        ready = readNextRows();
      } else if (ready == null && rowIndexOrdinal >= 0 && requireNonNull(others).hasNext()) {
        ready = readRowsOf((ColumnarBatch) others.next());
      }
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    }
    return ready != null;
  }

  @Override
  public Object next() {
    ColumnarBatch batch = hasNext() ? ready : null;
    if (batch == null) {
      throw new NoSuchElementException();
    }
    ready = null;
    return batch;
  }

  private ColumnarBatch readNextRows() throws IOException {
    if (rowsLeftInGroup == 0) {
      beginRowGroup(group + 1);
      rowsLeftInGroup = rowGroup(group).getRowCount();
    }
    ColumnarBatch otherColumns =
        others == null
            ? new ColumnarBatch(new ColumnVector[0], (int) Math.min(batchRows, rowsLeftInGroup))
            : (ColumnarBatch) others.next();
    int rows = otherColumns.numRows();
    if (rows > rowsLeftInGroup) {
      throw new ParquetDecodingException("a batch of " + rows + " rows spans two row groups");
    }
    long first = rowGroup(group).getRowCount() - rowsLeftInGroup;
    rowsLeftInGroup -= rows;
    rowsLeft -= rows;
    ColumnarBatch batch = addLists(otherColumns, List.of(new ListDecoder.Run(first, rows)));
    if (rowsLeftInGroup == 0) {
      decoders.values().forEach(ColumnDecoder::endRowGroup);
    }
    return batch;
  }

  private ColumnarBatch readRowsOf(ColumnarBatch otherColumns) throws IOException {
    ColumnVector indexes = otherColumns.column(rowIndexOrdinal);
    int rows = otherColumns.numRows();
    List<ListDecoder.Run> runs = new ArrayList<>();
    for (int start = 0, end = 1; start < rows; start = end++) {
      long first = indexes.getLong(start);
      while (end < rows && indexes.getLong(end) == first + end - start) {
        end++;
      }
      if (start == 0) {
        moveToGroupOf(first);
      }
      runs.add(new ListDecoder.Run(first - rowGroup(group).getRowIndexOffset(), end - start));
    }
    return addLists(otherColumns, runs);
  }

  private void moveToGroupOf(long row) throws IOException {
    int wanted = Math.max(0, group);
    while (row >= rowGroup(wanted).getRowIndexOffset() + rowGroup(wanted).getRowCount()) {
      wanted++;
    }
    if (wanted != group) {
      beginRowGroup(wanted);
    }
  }

  private BlockMetaData rowGroup(int index) {
    return reader.getRowGroups().get(index);
  }

  private void beginRowGroup(int index) throws IOException {
    group = index;
    PageReadStore pages = requireNonNull(rowGroups).read(index);
    for (ColumnDecoder decoder : decoders.values()) {
      decoder.beginRowGroup(pages);
    }
  }

  private ColumnarBatch addLists(ColumnarBatch otherColumns, List<ListDecoder.Run> runs)
      throws IOException {
    int added = scan.addsRowIndex() ? rowIndexOrdinal : -1;
    ColumnVector[] columns =
        new ColumnVector[decoders.size() + otherColumns.numCols() - (added < 0 ? 0 : 1)];
    for (int i = 0, other = 0; i < columns.length; i++) {
      other += other == added ? 1 : 0;
      ColumnDecoder decoder = decoders.get(i);
      columns[i] = decoder == null ? otherColumns.column(other++) : decoder.read(runs);
    }
    return new ColumnarBatch(columns, otherColumns.numRows());
  }

  @Override
  public void close() {
    try (reader) {
      if (others instanceof Closeable closeable) {
        closeable.close();
      }
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    }
  }
}
