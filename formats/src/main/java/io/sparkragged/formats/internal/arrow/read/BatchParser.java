package io.sparkragged.formats.internal.arrow.read;

import com.google.flatbuffers.Table;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Assigns a record batch's field nodes and buffers to the columns of the schema. */
final class BatchParser {
  private final FileInput source;
  private final MessageReader.IpcMessage ipc;
  private final RecordBatch batch;
  private final boolean inDictionary;
  private final @Nullable Codec codec;
  private final ViewBufferCounts viewBufferCounts;
  private int nodesTaken;
  private int buffersTaken;
  private int viewsTaken;
  private long bytesTaken;

  BatchParser(FileInput source, MessageReader.IpcMessage ipc, boolean inDictionary) {
    this.source = source;
    this.ipc = ipc;
    this.inDictionary = inDictionary;
    viewBufferCounts = new ViewBufferCounts();
    Header header = new Header();
    ipc.message().header(header);
    batch = new RecordBatch().__assign(header.batch(inDictionary), header.getByteBuffer());
    viewBufferCounts.assign(header.batch(inDictionary), header.getByteBuffer());
    codec = codec(batch.compression(), source, ipc.offset());
  }

  /** Returns the batch as a struct of the columns. */
  ColumnData parse(List<FileColumn> columns) {
    long rows = batch.length();
    check(rows >= 0, "a batch has " + rows + " rows");
    List<ColumnData> nodes = new ArrayList<>();
    for (FileColumn column : columns) {
      ColumnData node = node(column);
      check(
          node.length() == rows,
          "a batch has " + rows + " rows, but column '" + column.path() + "' " + node.length());
      nodes.add(node);
    }
    check(
        nodesTaken == batch.nodesLength() && buffersTaken == batch.buffersLength(),
        "a batch has more columns or buffers than the schema");
    FileColumn all =
        new FileColumn("", "", new ColumnLayout.Structs(), DataTypes.NullType, columns);
    return new ColumnData(all, ipc.offset(), rows, false, inDictionary, List.of(), nodes);
  }

  private ColumnData node(FileColumn column) {
    check(nodesTaken < batch.nodesLength(), "a batch has fewer columns than the schema");
    FieldNode counts = batch.nodes(nodesTaken++);
    long length = counts.length();
    long nulls = counts.nullCount();
    if (nulls < 0 || nulls > length) {
      throw source.corrupt(
          ipc.offset(),
          "column '" + column.path() + "' has " + nulls + " NULLs in " + length + " entries");
    }
    ColumnLayout layout = column.layout();
    List<BodyBuffer> buffers = new ArrayList<>();
    for (int i = 0; i < layout.buffers(); i++) {
      buffers.add(buffer(inDictionary));
    }
    // Before Arrow 1.0 a union had a validity bitmap too.
    if (layout instanceof ColumnLayout.Unsupported unsupported
        && unsupported.name().equals(ColumnLayout.Unsupported.UNION)
        && ipc.message().version() < MetadataVersion.V5) {
      buffers.add(buffer(inDictionary));
    }
    if (layout instanceof ColumnLayout.Views) {
      for (long left = viewBufferCounts.get(viewsTaken++); left > 0; left--) {
        buffers.add(buffer(true));
      }
    }
    List<ColumnData> children = new ArrayList<>();
    if (!(layout instanceof ColumnLayout.Indices)) {
      column.children().forEach(child -> children.add(node(child)));
    }
    return new ColumnData(column, ipc.offset(), length, nulls > 0, inDictionary, buffers, children);
  }

  private BodyBuffer buffer(boolean randomAccess) {
    check(buffersTaken < batch.buffersLength(), "a batch has fewer buffers than the schema");
    org.apache.arrow.flatbuf.Buffer location = batch.buffers(buffersTaken++);
    long start = location.offset();
    long size = location.length();
    // Buffers that overlap could together take many times the size of the file.
    if (start < 0 || size < 0 || size > ipc.bodyLength() - Math.max(start, bytesTaken)) {
      throw source.corrupt(
          ipc.offset(),
          "a buffer of %d bytes at %d does not fit in a body of %d"
              .formatted(size, start, ipc.bodyLength()));
    }
    bytesTaken += size;
    return new BodyBuffer(source, ipc.body() + start, size, codec, randomAccess);
  }

  private static @Nullable Codec codec(
      @Nullable BodyCompression compression, FileInput source, long offset) {
    if (compression == null) {
      return null;
    }
    for (Codec known : Codec.values()) {
      if (known.id() == compression.codec()
          && compression.method() == BodyCompressionMethod.BUFFER) {
        return known;
      }
    }
    throw source.corrupt(offset, "a batch has the unknown compression " + compression.codec());
  }

  private void check(boolean condition, String problem) {
    if (!condition) {
      throw source.corrupt(ipc.offset(), problem);
    }
  }

  /** A message's header, which is a record batch or a dictionary batch that wraps one. */
  private static final class Header extends Table {
    private static final int DICTIONARY_DATA_FIELD = 6;

    int batch(boolean inDictionary) {
      return inDictionary ? __indirect(bb_pos + __offset(DICTIONARY_DATA_FIELD)) : bb_pos;
    }
  }

  /** Reads a record batch's {@code variadicBufferCounts}, for which Arrow 12 has no accessor. */
  private static final class ViewBufferCounts extends Table {
    private static final int FIELD = 12;

    void assign(int position, ByteBuffer metadata) {
      __reset(position, metadata);
    }

    long get(int index) {
      int field = __offset(FIELD);
      return field == 0 || index >= __vector_len(field)
          ? 0
          : bb.getLong(__vector(field) + index * Long.BYTES);
    }
  }
}
