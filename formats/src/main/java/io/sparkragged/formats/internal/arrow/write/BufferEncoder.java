package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import java.io.IOException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.jspecify.annotations.Nullable;

/** Gives Arrow's writer the bytes to store for each buffer, compressed if there is a codec. */
record BufferEncoder(@Nullable Codec codec) implements CompressionCodec, CompressionCodec.Factory {
  @Override
  public ArrowBuf compress(BufferAllocator allocator, ArrowBuf buffer) {
    // Before Arrow 19 an empty list vector lacks its one offset, which other readers need.
    boolean empty = buffer.writerIndex() == 0;
    if (codec == null && !empty) {
      return buffer;
    }
    try (buffer) {
      byte[] plain = new byte[empty ? Integer.BYTES : Math.toIntExact(buffer.writerIndex())];
      if (!empty) {
        buffer.getBytes(0, plain);
      }
      byte[] bytes = codec == null ? plain : codec.compress(plain);
      ArrowBuf stored = allocator.buffer((long) Long.BYTES + bytes.length);
      if (codec != null) {
        stored.writeLong(plain.length);
      }
      stored.writeBytes(bytes);
      return stored;
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  @Override
  public ArrowBuf decompress(BufferAllocator allocator, ArrowBuf buffer) {
    throw new UnsupportedOperationException("only for writing");
  }

  @Override
  public CodecType getCodecType() {
    return codec == null ? CodecType.NO_COMPRESSION : CodecType.fromCompressionType(codec.id());
  }

  @Override
  public CompressionCodec createCodec(CodecType type) {
    return this;
  }

  /** The Arrow of Spark 3.5 lacks this method. */
  @SuppressWarnings("MissingOverride")
  public CompressionCodec createCodec(CodecType type, int level) {
    return this;
  }
}
