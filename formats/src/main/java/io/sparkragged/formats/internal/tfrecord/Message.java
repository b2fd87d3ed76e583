package io.sparkragged.formats.internal.tfrecord;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A protobuf message or string, as a range of a record's bytes that is parsed only on demand. */
@SuppressWarnings("ArrayRecordComponent") // Messages are never compared.
record Message(byte[] bytes, int start, int length) {
  CodedInputStream open() {
    return CodedInputStream.newInstance(bytes, start, length);
  }

  ByteBuffer asBuffer() {
    return ByteBuffer.wrap(bytes, start, length);
  }

  /** Returns each occurrence of a length-delimited field. */
  List<Message> fields(int number) throws IOException {
    List<Message> found = new ArrayList<>();
    CodedInputStream in = open();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (WireFormat.getTagFieldNumber(tag) == number) {
        found.add(contents(in, tag));
      } else {
        skip(in, tag);
      }
    }
    return found;
  }

  /** Returns the contents of the field whose tag was just read from {@link #open}'s stream. */
  Message contents(CodedInputStream in, int tag) throws IOException {
    // Generated code would skip a known field of the wrong type, and its values would be lost.
    if (wireType(tag) != WireFormat.WIRETYPE_LENGTH_DELIMITED) {
      throw wrongType(tag);
    }
    int size = in.readRawVarint32();
    int offset = in.getTotalBytesRead();
    in.skipRawBytes(size);
    return new Message(bytes, start + offset, size);
  }

  static void skip(CodedInputStream in, int tag) throws IOException {
    if (!in.skipField(tag)) {
      throw wrongType(tag);
    }
  }

  static int wireType(int tag) {
    return WireFormat.getTagWireType(tag);
  }

  private static IOException wrongType(int tag) {
    return new InvalidProtocolBufferException(
        "field %d has wire type %d".formatted(WireFormat.getTagFieldNumber(tag), wireType(tag)));
  }
}
