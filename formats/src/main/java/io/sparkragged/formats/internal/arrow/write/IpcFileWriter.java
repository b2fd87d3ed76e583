package io.sparkragged.formats.internal.arrow.write;

import com.google.flatbuffers.FlatBufferBuilder;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import io.sparkragged.formats.internal.arrow.read.ArrowFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.BodyCompression;
import org.apache.arrow.flatbuf.BodyCompressionMethod;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowBuffer;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.FBSerializables;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Frames record batches as an IPC file, with Arrow's own serializers. */
final class IpcFileWriter implements Closeable {
  private final WriteChannel out;
  private final Schema schema;
  private final List<ArrowBlock> blocks = new ArrayList<>();

  IpcFileWriter(OutputStream stream, Schema schema) {
    out = new WriteChannel(Channels.newChannel(stream));
    this.schema = schema;
  }

  void write(int rows, BatchBody body, @Nullable Codec codec) throws IOException {
    start();
    List<byte[]> buffers = new ArrayList<>();
    List<ArrowBuffer> places = new ArrayList<>();
    long bodyLength = 0;
    for (byte[] plain : body.buffers()) {
      byte[] stored = codec == null || plain.length == 0 ? plain : compress(plain, codec);
      buffers.add(stored);
      places.add(new ArrowBuffer(bodyLength, stored.length));
      bodyLength += (stored.length + 7L) & ~7L;
    }
    ByteBuffer metadata = metadata(rows, body, places, bodyLength, codec);
    long offset = out.getCurrentPosition();
    int metadataLength = MessageSerializer.writeMessageBuffer(out, metadata.remaining(), metadata);
    for (byte[] buffer : buffers) {
      out.write(buffer);
      out.align();
    }
    blocks.add(new ArrowBlock(offset, metadataLength, bodyLength));
  }

  void finish() throws IOException {
    start();
    ArrowStreamWriter.writeEndOfStream(out, IpcOption.DEFAULT);
    long footerLength = out.write(new ArrowFooter(schema, List.of(), blocks), false);
    out.writeIntLittleEndian(Math.toIntExact(footerLength));
    writeMagic();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private void start() throws IOException {
    if (out.getCurrentPosition() == 0) {
      writeMagic();
      out.align();
      MessageSerializer.serialize(out, schema);
    }
  }

  private void writeMagic() throws IOException {
    out.write(ArrowFile.MAGIC.getBytes(StandardCharsets.US_ASCII));
  }

  private static byte[] compress(byte[] plain, Codec codec) throws IOException {
    byte[] compressed = codec.compress(plain);
    return ByteBuffer.allocate(Long.BYTES + compressed.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(plain.length)
        .put(compressed)
        .array();
  }

  private static ByteBuffer metadata(
      int rows, BatchBody body, List<ArrowBuffer> places, long bodyLength, @Nullable Codec codec) {
    FlatBufferBuilder builder = new FlatBufferBuilder();
    RecordBatch.startNodesVector(builder, body.nodes().size());
    int nodes = FBSerializables.writeAllStructsToVector(builder, body.nodes());
    RecordBatch.startBuffersVector(builder, places.size());
    int buffers = FBSerializables.writeAllStructsToVector(builder, places);
    int compression =
        codec == null
            ? 0
            : BodyCompression.createBodyCompression(
                builder, codec.id(), BodyCompressionMethod.BUFFER);
    RecordBatch.startRecordBatch(builder);
    RecordBatch.addLength(builder, rows);
    RecordBatch.addNodes(builder, nodes);
    RecordBatch.addBuffers(builder, buffers);
    RecordBatch.addCompression(builder, compression);
    int batch = RecordBatch.endRecordBatch(builder);
    return MessageSerializer.serializeMessage(
        builder, MessageHeader.RecordBatch, batch, bodyLength, IpcOption.DEFAULT);
  }
}
