package io.sparkragged.formats.internal.parquet.read;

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
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** Reads a file split as batches. It decodes the lists, and Spark's reader the other columns. */
final class ListBatches extends AbstractIterator<Object> implements Closeable {
  /** When only lists are read, a batch has about this many elements, to fit the CPU cache. */
  private static final int BATCH_ELEMENTS = 1 << 13;

  private final ParquetFileReader reader;
  private final StructField[] fields;
  private final int maxRows;
  private final Map<Integer, ListDecoder> decoders = new HashMap<>();

  private @Nullable Iterator<?> others;
  private @Nullable ColumnarBatch ready;
  private int batchRows;
  private long rowsLeft;
  private long rowsLeftInGroup;

  ListBatches(ParquetFileReader reader, StructType required, int maxRows) {
    this.reader = reader;
    this.maxRows = maxRows;
    fields = required.fields();
  }

  /** Prepares to read the lists, and tells whether that is possible for all of them. */
  boolean prepare() {
    MessageType schema = reader.getFileMetaData().getSchema();
    List<org.apache.parquet.schema.Type> requested = new ArrayList<>();
    for (int i = 0; i < fields.length; i++) {
      if (ListColumn.canRead(fields[i])) {
        Optional<ListColumn> column = ListColumn.find(fields[i], schema);
        if (column.isEmpty()) {
          return false;
        }
        requested.add(column.get().type());
        decoders.put(i, new ListDecoder(column.get(), fields[i].dataType()));
      }
    }
    MessageType lists = new MessageType(schema.getName(), requested);
    long elements = 0;
    for (BlockMetaData rowGroup : reader.getRowGroups()) {
      rowsLeft += rowGroup.getRowCount();
      for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
        if (lists.containsField(chunk.getPath().toArray()[0])) {
          if (rowGroup.getRowCount() <= 0
              || !ListColumn.ENCODINGS.containsAll(chunk.getEncodings())) {
            return false;
          }
          elements += chunk.getValueCount();
        }
      }
    }
    batchRows = (int) Math.min(maxRows, 1 + BATCH_ELEMENTS * rowsLeft / Math.max(1, elements));
    reader.setRequestedSchema(lists);
    return true;
  }

  /** Spark's batches never span row groups, so each list batch can have the same rows. */
  void setOtherColumns(Iterator<?> otherBatches) {
    others = otherBatches;
  }

  /** Reads here, because Spark adds the file's name only to the errors of this method. */
  @Override
  public boolean hasNext() {
    if (ready == null && rowsLeft > 0) {
      ready = read();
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

  private ColumnarBatch read() {
    try {
      if (rowsLeftInGroup == 0) {
        PageReadStore rowGroup = reader.readNextRowGroup();
        rowsLeftInGroup = rowGroup.getRowCount();
        for (ListDecoder decoder : decoders.values()) {
          decoder.beginRowGroup(rowGroup);
        }
      }
      ColumnarBatch otherColumns =
          others == null
              ? new ColumnarBatch(new ColumnVector[0], (int) Math.min(batchRows, rowsLeftInGroup))
              : (ColumnarBatch) others.next();
      int rows = otherColumns.numRows();
      if (rows > rowsLeftInGroup) {
        throw new ParquetDecodingException("a batch of " + rows + " rows spans two row groups");
      }
      rowsLeftInGroup -= rows;
      rowsLeft -= rows;
      ColumnVector[] columns = new ColumnVector[decoders.size() + otherColumns.numCols()];
      for (int i = 0, other = 0; i < columns.length; i++) {
        ListDecoder decoder = decoders.get(i);
        columns[i] = decoder == null ? otherColumns.column(other++) : decoder.read(rows);
      }
      if (rowsLeftInGroup == 0) {
        decoders.values().forEach(ListDecoder::endRowGroup);
      }
      return new ColumnarBatch(columns, rows);
    } catch (IOException e) {
      throw Scala.throwUnchecked(e);
    }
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
