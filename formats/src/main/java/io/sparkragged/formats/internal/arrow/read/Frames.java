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
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the messages of an IPC file: those that its footer lists, or those of a stream in turn. */
final class Frames {
  private static final String MAGIC = "ARROW1";
  private static final int PREFIX_BYTES = 8;
  private static final int CONTINUATION = -1;

  private final Source source;
  private long schemaOffset;

  /** The places that the footer lists and that are yet to be read, or null for a stream. */
  private @Nullable Deque<Place> places;

  private long streamPosition;

  /** A message, whose body is known to lie within the file. */
  record Frame(long offset, Message message, long body, long bodyLength) {}

  private record Place(long start, long end, int metadataBytes, byte headerType) {}

  Frames(Source source) {
    this.source = source;
  }

  /** Reads the schema, which also tells a file from a stream. It comes before {@link #next}. */
  Schema readSchema() {
    ByteBuffer first = source.read(0, PREFIX_BYTES, "the header");
    if (hasMagic(first, 0)) {
      return readFooter();
    }
    if (StandardCharsets.US_ASCII.encode("FEA1").equals(first.slice(0, Integer.BYTES))) {
      throw source.refused(0, "it is Feather 1; write it again as Feather 2");
    }
    Frame frame = first.getInt(0) == CONTINUATION ? frame(0) : null;
    if (frame == null || frame.message().headerType() != MessageHeader.Schema) {
      throw source.corrupt(0, "it starts with neither " + MAGIC + " nor a stream's schema");
    }
    streamPosition = frame.body() + frame.bodyLength();
    return (Schema) frame.message().header(new Schema());
  }

  long schemaOffset() {
    return schemaOffset;
  }

  boolean isStream() {
    return places == null;
  }

  /**
   * Returns the next message that the reader of a range of the file must see, or null if none is
   * left. It can lie outside the range: a dictionary, or any earlier message of a stream.
   */
  @Nullable Frame next(long start, long end) {
    return places == null ? nextInStream(end) : nextListed(places, start, end);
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
    Deque<Place> listed = new ArrayDeque<>();
    list(footer.dictionariesLength(), footer::dictionaries, MessageHeader.DictionaryBatch, listed);
    list(footer.recordBatchesLength(), footer::recordBatches, MessageHeader.RecordBatch, listed);
    places = listed;
    return footer.schema();
  }

  /** Checks every block at once, since one outside the file would be in no task's range. */
  private void list(int count, IntFunction<Block> blocks, byte headerType, Deque<Place> listed) {
    long previousEnd = PREFIX_BYTES;
    for (int i = 0; i != count; i++) {
      Block block = blocks.apply(i);
      long start = block.offset();
      long end = Math.addExact(Math.addExact(start, block.metaDataLength()), block.bodyLength());
      if (start < previousEnd || end <= start || end > schemaOffset) {
        throw source.corrupt(schemaOffset, "the footer has a batch from " + start + " to " + end);
      }
      listed.add(new Place(start, end, block.metaDataLength(), headerType));
      previousEnd = end;
    }
  }

  private @Nullable Frame nextListed(Deque<Place> listed, long start, long end) {
    for (Place place = listed.poll(); place != null; place = listed.poll()) {
      if (place.headerType() == MessageHeader.DictionaryBatch
          || (place.start() >= start && place.start() < end)) {
        refuseOldFraming(place);
        Frame frame = frame(place.start());
        if (frame == null
            || frame.message().headerType() != place.headerType()
            || frame.body() + frame.bodyLength() > place.end()) {
          throw source.corrupt(place.start(), "the message is not the one that the footer lists");
        }
        return frame;
      }
    }
    return null;
  }

  /** Before Arrow 0.15 a message began with its length alone, which the footer bears out. */
  private void refuseOldFraming(Place place) {
    int first = source.read(place.start(), Integer.BYTES, "a message's prefix").getInt();
    if (first == place.metadataBytes() - Integer.BYTES) {
      throw source.refused(place.start(), "it has the format of Arrow before 0.15; write it again");
    }
  }

  private @Nullable Frame nextInStream(long end) {
    // The format lets a stream end without its end marker.
    if (streamPosition >= Math.min(end, source.size())) {
      return null;
    }
    Frame frame = frame(streamPosition);
    if (frame != null) {
      streamPosition = frame.body() + frame.bodyLength();
    } else if (streamPosition + PREFIX_BYTES < source.size()) {
      throw source.corrupt(streamPosition, "more bytes follow the stream's end marker");
    }
    return frame;
  }

  /** Returns the message at an offset, or null for the end marker. */
  private @Nullable Frame frame(long offset) {
    ByteBuffer prefix = source.read(offset, PREFIX_BYTES, "a message's prefix");
    if (prefix.getInt() != CONTINUATION) {
      throw source.corrupt(offset, "no message starts here");
    }
    int length = prefix.getInt();
    if (length == 0) {
      return null;
    }
    ByteBuffer metadata = source.read(offset + PREFIX_BYTES, length, "a message's metadata");
    try {
      Message message = Message.getRootAsMessage(metadata);
      long body = offset + PREFIX_BYTES + length;
      source.require(body, message.bodyLength(), "a message's body");
      if (message.headerType() == MessageHeader.NONE) {
        throw source.corrupt(offset, "a message has no header");
      }
      return new Frame(offset, message, body, message.bodyLength());
    } catch (RuntimeException e) {
      throw source.inMetadata(offset, e);
    }
  }

  private static boolean hasMagic(ByteBuffer bytes, int at) {
    return StandardCharsets.US_ASCII.encode(MAGIC).equals(bytes.slice(at, MAGIC.length()));
  }
}
