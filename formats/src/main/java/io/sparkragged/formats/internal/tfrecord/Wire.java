package io.sparkragged.formats.internal.tfrecord;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A cursor over one protobuf message. It never reads past the message's end. */
final class Wire {
  static final int VARINT = 0;
  static final int DELIMITED = 2;
  static final int FIXED32 = 5;
  private static final int FIXED64 = 1;
  private static final int GROUP_START = 3;
  private static final int GROUP_END = 4;

  private final byte[] bytes;
  private final int end;
  private int position;

  Wire(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
  }

  static int field(int tag) {
    return tag >>> 3;
  }

  static int type(int tag) {
    return tag & 7;
  }

  Wire copy() {
    return new Wire(bytes, position, end);
  }

  byte[] bytes() {
    return bytes;
  }

  int position() {
    return position;
  }

  int remaining() {
    return end - position;
  }

  boolean hasMore() {
    return position < end;
  }

  ByteBuffer rest() {
    return ByteBuffer.wrap(bytes, position, remaining());
  }

  /** The next occurrence of a delimited field, or null. Other fields are skipped. */
  @Nullable Wire next(int field) {
    while (hasMore()) {
      int tag = tag();
      if (field(tag) == field) {
        return delimited(tag);
      }
      skip(tag);
    }
    return null;
  }

  int tag() {
    long tag = varint();
    if (tag >>> Integer.SIZE != 0 || field((int) tag) == 0) {
      throw malformed("a field has no valid number");
    }
    return (int) tag;
  }

  /** The contents of the field whose tag was just read. */
  Wire delimited(int tag) {
    // Protobuf would skip a known field of the wrong type, and its values would be lost.
    if (type(tag) != DELIMITED) {
      throw wrongType(tag);
    }
    int start = advance(varint());
    return new Wire(bytes, start, position);
  }

  long varint() {
    long value = 0;
    int at = position;
    for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        position = at;
        return value;
      }
    }
    throw malformed("a number does not end");
  }

  int fixed32() {
    return Framing.getInt(bytes, advance(Integer.BYTES));
  }

  /** Skips the field whose tag was just read. Groups are counted, as recursion could overflow. */
  void skip(int firstTag) {
    int openGroups = 0;
    for (int tag = firstTag; ; tag = tag()) {
      switch (type(tag)) {
        case VARINT -> varint();
        case FIXED64 -> advance(Long.BYTES);
        case DELIMITED -> advance(varint());
        case FIXED32 -> advance(Integer.BYTES);
        case GROUP_START -> openGroups++;
        case GROUP_END -> openGroups--;
        default -> throw wrongType(tag);
      }
      if (openGroups < 0) {
        throw wrongType(tag);
      }
      if (openGroups == 0) {
        return;
      }
    }
  }

  private int advance(long length) {
    if (length < 0 || length > remaining()) {
      throw malformed(
          "a field of %s bytes has only %d left"
              .formatted(Long.toUnsignedString(length), remaining()));
    }
    int start = position;
    position += (int) length;
    return start;
  }

  private static BadRecord wrongType(int tag) {
    return malformed("field %d has wire type %d".formatted(field(tag), type(tag)));
  }

  private static BadRecord malformed(String detail) {
    return BadRecord.corrupt("it is not a tf.train.Example or SequenceExample (" + detail + ")");
  }
}
