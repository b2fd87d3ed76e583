package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.arrow.read.MessageReader.IpcMessage;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schema, record batches and dictionaries of a file in Arrow's IPC file or stream format.
 *
 * <p>Arrow's own reader is not used because it loads and decompresses every column. With it, a
 * whole job that uses one of eight list columns takes 1.3 times as long, or 2.1 times with LZ4; a
 * job that uses all columns is about as fast. It also refuses a file with Polars' 128-bit integers
 * or with 32-bit or 64-bit decimals, and allocates whatever size a file declares.
 */
public final class ArrowFile implements Closeable {
  private final FileInput source;
  private final MessageReader messages;
  private final Map<Long, FileColumn> dictionaryValues = new HashMap<>();
  private final Map<Long, List<ColumnData>> dictionaries = new HashMap<>();
  private List<FileColumn> columns = List.of();

  private ArrowFile(FileInput source) {
    this.source = source;
    messages = new MessageReader(source);
  }

  public static ArrowFile open(Path path, Configuration hadoop) {
    ArrowFile file = new ArrowFile(new FileInput(path, hadoop));
    boolean opened = false;
    try {
      file.readSchema();
      opened = true;
      return file;
    } finally {
      if (!opened) {
        file.close();
      }
    }
  }

  public StructType schema() {
    return SchemaParser.struct(columns);
  }

  public List<String> nanosecondTimestamps() {
    return columns.stream()
        .filter(FileColumn::isNanosecondTimestamp)
        .map(FileColumn::name)
        .toList();
  }

  FileInput source() {
    return source;
  }

  /** Returns the batches, first and deltas, of a dictionary that the current record batch uses. */
  List<ColumnData> dictionary(long id) {
    return dictionaries.getOrDefault(id, List.of());
  }

  /** Returns the next record batch that starts in a range of the file, or null if none is left. */
  @Nullable ColumnData nextBatch(long start, long end) {
    while (true) {
      IpcMessage ipc = messages.next(start, end);
      if (ipc == null) {
        return null;
      }
      try {
        byte type = ipc.message().headerType();
        if (type == MessageHeader.DictionaryBatch) {
          addDictionary(ipc);
        } else if (type != MessageHeader.RecordBatch) {
          throw source.corrupt(ipc.offset(), "a message of type " + type + " is not a batch");
        } else if (ipc.offset() >= start) {
          return new BatchParser(source, ipc, false).parse(columns);
        }
      } catch (RuntimeException e) {
        throw source.metadataError(ipc.offset(), e);
      }
    }
  }

  @Override
  public void close() {
    source.close();
  }

  private void readSchema() {
    try {
      Schema schema = messages.readSchema();
      columns = SchemaParser.parse(schema, source, messages.schemaOffset());
    } catch (RuntimeException e) {
      throw source.metadataError(messages.schemaOffset(), e);
    }
    columns.forEach(this::findDictionaries);
  }

  private void findDictionaries(FileColumn column) {
    if (column.layout() instanceof ColumnLayout.Indices indices) {
      dictionaryValues.putIfAbsent(indices.dictionary(), column.children().get(0));
    }
    column.children().forEach(this::findDictionaries);
  }

  private void addDictionary(IpcMessage ipc) {
    DictionaryBatch batch = (DictionaryBatch) ipc.message().header(new DictionaryBatch());
    FileColumn values = dictionaryValues.get(batch.id());
    if (values == null) {
      throw source.corrupt(ipc.offset(), "no column uses dictionary " + batch.id());
    }
    List<ColumnData> parts = dictionaries.computeIfAbsent(batch.id(), id -> new ArrayList<>());
    if (!batch.isDelta()) {
      if (!messages.isStream() && !parts.isEmpty()) {
        throw source.corrupt(ipc.offset(), "only a stream may replace a dictionary");
      }
      parts.clear();
    }
    parts.add(new BatchParser(source, ipc, true).parse(List.of(values)).children().get(0));
  }
}
