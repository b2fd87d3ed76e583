package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one feature at a time into a reused buffer. */
final class FeatureValues {
  /** An integer, a float's bits, or where a string starts in the record and how long it is. */
  private long[] values = new long[64];

  private byte[] record = new byte[0];
  private int count;
  private @Nullable FeatureKind kind;

  /** Decodes the feature in an entry of {@link Section#FEATURES}. */
  void decodeEntry(Message entry) throws IOException {
    restart(null);
    for (Message part : entry.fields(Section.ENTRY_VALUE)) {
      merge(part);
    }
  }

  void decodeStep(Message feature) throws IOException {
    restart(null);
    merge(feature);
  }

  /** Null for a feature that holds no list, not even an empty one. */
  @Nullable FeatureKind kind() {
    return kind;
  }

  int count() {
    return count;
  }

  long integer(int index) {
    return values[index];
  }

  float floatValue(int index) {
    return Float.intBitsToFloat((int) values[index]);
  }

  byte[] record() {
    return record;
  }

  int start(int index) {
    return (int) (values[index] >>> Integer.SIZE);
  }

  int length(int index) {
    return (int) values[index];
  }

  boolean isText(int index) {
    int end = start(index) + length(index);
    for (int at = start(index); at < end; at++) {
      if (record[at] < 0) {
        return isUtf8(ByteBuffer.wrap(record, at, end - at));
      }
    }
    return true;
  }

  static boolean isUtf8(ByteBuffer bytes) {
    return !UTF_8
        .newDecoder()
        .decode(bytes, CharBuffer.allocate(bytes.remaining()), true)
        .isError();
  }

  /** In protobuf, a second list of the same kind adds to the first, and any other replaces it. */
  private void merge(Message feature) throws IOException {
    record = feature.bytes();
    CodedInputStream in = feature.open();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FeatureKind found = FeatureKind.ofField(WireFormat.getTagFieldNumber(tag));
      if (found == null) {
        Message.skip(in, tag);
        continue;
      }
      if (found != kind) {
        restart(found);
      }
      addList(feature.contents(in, tag));
    }
  }

  private void addList(Message list) throws IOException {
    CodedInputStream in = list.open();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      if (WireFormat.getTagFieldNumber(tag) != Section.ITEM) {
        Message.skip(in, tag);
      } else if (kind == FeatureKind.BYTES) {
        Message value = list.contents(in, tag);
        add(((long) value.start() << Integer.SIZE) | value.length());
      } else if (Message.wireType(tag)
          == (kind == FeatureKind.INT64
              ? WireFormat.WIRETYPE_VARINT
              : WireFormat.WIRETYPE_FIXED32)) {
        addNumber(in);
      } else {
        CodedInputStream packed = list.contents(in, tag).open();
        while (!packed.isAtEnd()) {
          addNumber(packed);
        }
      }
    }
  }

  private void addNumber(CodedInputStream in) throws IOException {
    add(kind == FeatureKind.INT64 ? in.readInt64() : in.readFixed32());
  }

  private void add(long value) {
    if (count == values.length) {
      values = Arrays.copyOf(values, (int) Math.min(2L * count, Framing.MAX_RECORD_BYTES));
    }
    values[count++] = value;
  }

  private void restart(@Nullable FeatureKind newKind) {
    kind = newKind;
    count = 0;
  }
}
