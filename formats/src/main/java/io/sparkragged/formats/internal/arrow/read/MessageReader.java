package io.sparkragged.formats.internal.arrow.read;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the messages of an IPC file: those that its footer lists, or those of a stream in turn. */
final class MessageReader {
  private static final String MAGIC = "ARROW1";
  private static final int PREFIX_BYTES = 8;
  private static final int CONTINUATION = -1;

  /** A stream without markers has no signature, so any file could seem to start with a length. */
  private static final int MAX_UNMARKED_SCHEMA_BYTES = 1 << 20;

  private final FileInput source;
  private long schemaOffset;

  /** The footer's blocks that have not been read yet, or null for a stream. */
  private @Nullable Deque<FooterBlock> footerBlocks;

  private long streamPosition;

  /** Before Arrow 0.15 a message began with its length and had no continuation marker. */
  private int prefixBytes = PREFIX_BYTES;

  /** A message, whose body is known to lie within the file. */
  record IpcMessage(long offset, Message message, long body, long bodyLength) {}

  private record FooterBlock(long start, long end, int metadataBytes, byte headerType) {}

  MessageReader(FileInput source) {
    this.source = source;
  }

  /** Reads the schema and detects the file or stream format. Call this before {@link #next}. */
  Schema readSchema() {
    ByteBuffer first = source.read(0, PREFIX_BYTES, "the header");
    if (hasMagic(first, 0)) {
      return readFooter();
    }
    if (StandardCharsets.US_ASCII.encode("FEA1").equals(first.slice(0, Integer.BYTES))) {
      throw source.refused(0, "it is Feather 1; write it again as Feather 2");
    }
    int word = first.getInt(0);
    if (word > 0 && word < MAX_UNMARKED_SCHEMA_BYTES && (word + Integer.BYTES) % Long.BYTES == 0) {
      prefixBytes = Integer.BYTES;
    }
    IpcMessage ipc = word == CONTINUATION || prefixBytes < PREFIX_BYTES ? readMessage(0) : null;
    if (ipc == null || ipc.message().headerType() != MessageHeader.Schema) {
      throw source.corrupt(0, "it starts with neither " + MAGIC + " nor a stream's schema");
    }
    streamPosition = ipc.body() + ipc.bodyLength();
    return (Schema) ipc.message().header(new Schema());
  }

  long schemaOffset() {
    return schemaOffset;
  }

  boolean isStream() {
    return footerBlocks == null;
  }

  /**
   * Returns the next message that a split needs, or null if none is left. Dictionaries and a
   * stream's earlier messages are returned even if they are outside the split.
   */
  @Nullable IpcMessage next(long start, long end) {
    return footerBlocks == null ? nextInStream(end) : nextListed(footerBlocks, start, end);
  }

  private Schema readFooter() {
    int trailerBytes = Integer.BYTES + MAGIC.length();
    long trailerOffset = Math.max(0, source.size() - trailerBytes);
    ByteBuffer trailer = source.read(trailerOffset, trailerBytes, "the trailer");
    if (!hasMagic(trailer, Integer.BYTES)) {
      throw source.corrupt(trailerOffset, "it does not end with " + MAGIC + ", so it is truncated");
    }
    int length = trailer.getInt(0);
    if (length <= 0 || length > trailerOffset - PREFIX_BYTES) {
      throw source.corrupt(trailerOffset, "a footer of " + length + " bytes does not fit in it");
    }
    schemaOffset = trailerOffset - length;
    Footer footer = Footer.getRootAsFooter(source.read(schemaOffset, length, "the footer"));
    Deque<FooterBlock> listed = new ArrayDeque<>();
    list(footer.dictionariesLength(), footer::dictionaries, MessageHeader.DictionaryBatch, listed);
    list(footer.recordBatchesLength(), footer::recordBatches, MessageHeader.RecordBatch, listed);
    footerBlocks = listed;
    return footer.schema();
  }

  /** Checks all blocks up front, because a block outside the file would belong to no split. */
  private void list(
      int count, IntFunction<Block> blocks, byte headerType, Deque<FooterBlock> listed) {
    long previousEnd = PREFIX_BYTES;
    for (int i = 0; i != count; i++) {
      Block block = blocks.apply(i);
      long start = block.offset();
      long end = Math.addExact(Math.addExact(start, block.metaDataLength()), block.bodyLength());
      if (start < previousEnd || end <= start || end > schemaOffset) {
        throw source.corrupt(schemaOffset, "the footer has a batch from " + start + " to " + end);
      }
      listed.add(new FooterBlock(start, end, block.metaDataLength(), headerType));
      previousEnd = end;
    }
  }

  private @Nullable IpcMessage nextListed(Deque<FooterBlock> listed, long start, long end) {
    for (FooterBlock entry = listed.poll(); entry != null; entry = listed.poll()) {
      if (entry.headerType() == MessageHeader.DictionaryBatch
          || (entry.start() >= start && entry.start() < end)) {
        int first = source.read(entry.start(), Integer.BYTES, "a message's prefix").getInt();
        prefixBytes = first == entry.metadataBytes() - Integer.BYTES ? Integer.BYTES : PREFIX_BYTES;
        IpcMessage ipc = readMessage(entry.start());
        if (ipc == null
            || ipc.message().headerType() != entry.headerType()
            || ipc.body() + ipc.bodyLength() > entry.end()) {
          throw source.corrupt(entry.start(), "the message is not the one that the footer lists");
        }
        return ipc;
      }
    }
    return null;
  }

  private @Nullable IpcMessage nextInStream(long end) {
    // The format lets a stream end without its end marker.
    if (streamPosition >= Math.min(end, source.size())) {
      return null;
    }
    IpcMessage ipc = readMessage(streamPosition);
    if (ipc != null) {
      streamPosition = ipc.body() + ipc.bodyLength();
    } else if (streamPosition + prefixBytes < source.size()) {
      throw source.corrupt(streamPosition, "more bytes follow the stream's end marker");
    }
    return ipc;
  }

  /** Returns the message at an offset, or null for the end marker. */
  private @Nullable IpcMessage readMessage(long offset) {
    ByteBuffer prefix = source.read(offset, prefixBytes, "a message's prefix");
    if (prefixBytes == PREFIX_BYTES && prefix.getInt() != CONTINUATION) {
      throw source.corrupt(offset, "no message starts here");
    }
    int length = prefix.getInt();
    if (length == 0) {
      return null;
    }
    ByteBuffer metadata = source.read(offset + prefixBytes, length, "a message's metadata");
    try {
      Message message = Message.getRootAsMessage(metadata);
      long body = offset + prefixBytes + length;
      source.require(body, message.bodyLength(), "a message's body");
      if (message.headerType() == MessageHeader.NONE) {
        throw source.corrupt(offset, "a message has no header");
      } else if (prefixBytes < PREFIX_BYTES && message.version() < MetadataVersion.V4) {
        throw source.refused(offset, "it has the format of Arrow before 0.8; write it again");
      }
      return new IpcMessage(offset, message, body, message.bodyLength());
    } catch (RuntimeException e) {
      throw source.metadataError(offset, e);
    }
  }

  private static boolean hasMagic(ByteBuffer bytes, int at) {
    return StandardCharsets.US_ASCII.encode(MAGIC).equals(bytes.slice(at, MAGIC.length()));
  }
}
