package io.sparkragged.formats.internal.arrow.read;

import com.google.flatbuffers.Table;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/** Deals the nodes and buffers that a record batch lists out to the columns of the schema. */
final class BatchParser {
  private final Source source;
  private final Frames.Frame frame;
  private final RecordBatch batch;
  private final boolean inDictionary;
  private final @Nullable Codec codec;
  private final ViewBufferCounts viewBufferCounts;
  private int nodesTaken;
  private int buffersTaken;
  private int viewsTaken;
  private long bytesTaken;

  BatchParser(Source source, Frames.Frame frame, boolean inDictionary) {
    this.source = source;
    this.frame = frame;
    this.inDictionary = inDictionary;
    viewBufferCounts = new ViewBufferCounts();
    Header header = new Header();
    frame.message().header(header);
    batch = new RecordBatch().__assign(header.batch(inDictionary), header.getByteBuffer());
    viewBufferCounts.assign(header.batch(inDictionary), header.getByteBuffer());
    codec = codec(batch.compression(), source, frame.offset());
  }

  /** Returns the batch as a struct of the columns. */
  Node parse(List<FileColumn> columns) {
    long rows = batch.length();
    check(rows >= 0, "a batch has " + rows + " rows");
    List<Node> nodes = new ArrayList<>();
    for (FileColumn column : columns) {
      Node node = node(column);
      check(
          node.length() == rows,
          "a batch has " + rows + " rows, but column '" + column.path() + "' " + node.length());
      nodes.add(node);
    }
    check(
        nodesTaken == batch.nodesLength() && buffersTaken == batch.buffersLength(),
        "a batch has more columns or buffers than the schema");
    FileColumn all = new FileColumn("", "", new Encoding.Structs(), null, columns);
    return new Node(all, frame.offset(), rows, false, inDictionary, List.of(), nodes);
  }

  private Node node(FileColumn column) {
    check(nodesTaken < batch.nodesLength(), "a batch has fewer columns than the schema");
    FieldNode counts = batch.nodes(nodesTaken++);
    long length = counts.length();
    long nulls = counts.nullCount();
    if (nulls < 0 || nulls > length) {
      throw source.corrupt(
          frame.offset(),
          "column '" + column.path() + "' has " + nulls + " NULLs in " + length + " entries");
    }
    Encoding encoding = column.encoding();
    List<Buffer> buffers = new ArrayList<>();
    for (int i = 0; i < encoding.buffers(); i++) {
      buffers.add(buffer(inDictionary));
    }
    if (encoding instanceof Encoding.Views) {
      for (long left = viewBufferCounts.get(viewsTaken++); left > 0; left--) {
        buffers.add(buffer(true));
      }
    }
    List<Node> children = new ArrayList<>();
    if (!(encoding instanceof Encoding.Indices)) {
      column.children().forEach(child -> children.add(node(child)));
    }
    return new Node(column, frame.offset(), length, nulls > 0, inDictionary, buffers, children);
  }

  private Buffer buffer(boolean readAtRandom) {
    check(buffersTaken < batch.buffersLength(), "a batch has fewer buffers than the schema");
    org.apache.arrow.flatbuf.Buffer place = batch.buffers(buffersTaken++);
    long start = place.offset();
    long size = place.length();
    // Buffers that overlap could together take many times the size of the file.
    if (start < 0 || size < 0 || size > frame.bodyLength() - Math.max(start, bytesTaken)) {
      throw source.corrupt(
          frame.offset(),
          "a buffer of %d bytes at %d does not fit in a body of %d"
              .formatted(size, start, frame.bodyLength()));
    }
    bytesTaken += size;
    return new Buffer(source, frame.body() + start, size, codec, readAtRandom);
  }

  private static @Nullable Codec codec(
      @Nullable BodyCompression compression, Source source, long offset) {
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

  private void check(boolean holds, String otherwise) {
    if (!holds) {
      throw source.corrupt(frame.offset(), otherwise);
    }
  }

  /** A message's header, which is a record batch or a dictionary batch that wraps one. */
  private static final class Header extends Table {
    private static final int DICTIONARY_DATA_FIELD = 6;

    int batch(boolean inDictionary) {
      return inDictionary ? __indirect(bb_pos + __offset(DICTIONARY_DATA_FIELD)) : bb_pos;
    }
  }

  /** The field of a record batch for which Arrow 12 has no accessor. */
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
