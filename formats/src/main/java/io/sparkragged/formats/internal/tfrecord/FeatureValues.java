package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one feature at a time, in a buffer that serves them all. */
final class FeatureValues {
  /** An integer, a float's bits, or where a string starts in the record and how long it is. */
  private long[] values = new long[64];

  private byte[] record = new byte[0];
  private int count;
  private @Nullable Kind kind;

  /** Takes the feature in an entry of {@link Section#FEATURES}. */
  void decodeEntry(Wire entry) {
    restart(null);
    for (Wire part = entry.next(Section.ENTRY_VALUE);
        part != null;
        part = entry.next(Section.ENTRY_VALUE)) {
      merge(part);
    }
  }

  void decodeStep(Wire feature) {
    restart(null);
    merge(feature);
  }

  /** Null for a feature that holds no list, not even an empty one. */
  @Nullable Kind kind() {
    return kind;
  }

  int count() {
    return count;
  }

  long integer(int index) {
    return values[index];
  }

  float real(int index) {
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

  /** By protobuf's rules, a second list of the same kind adds to the first, and another wins. */
  private void merge(Wire feature) {
    record = feature.bytes();
    while (feature.hasMore()) {
      int tag = feature.tag();
      Kind found = Kind.ofField(Wire.field(tag));
      if (found == null) {
        feature.skip(tag);
        continue;
      }
      if (found != kind) {
        restart(found);
      }
      addList(feature.delimited(tag));
    }
  }

  private void addList(Wire list) {
    while (list.hasMore()) {
      int tag = list.tag();
      if (Wire.field(tag) != Section.ITEM) {
        list.skip(tag);
      } else if (kind == Kind.INT64 && Wire.type(tag) == Wire.VARINT) {
        add(list.varint());
      } else if (kind == Kind.FLOAT && Wire.type(tag) == Wire.FIXED32) {
        add(list.fixed32());
      } else {
        addDelimited(list.delimited(tag));
      }
    }
  }

  private void addDelimited(Wire contents) {
    if (kind == Kind.INT64) {
      while (contents.hasMore()) {
        add(contents.varint());
      }
    } else if (kind == Kind.FLOAT) {
      while (contents.hasMore()) {
        add(contents.fixed32());
      }
    } else {
      add(((long) contents.position() << Integer.SIZE) | contents.remaining());
    }
  }

  private void add(long value) {
    if (count == values.length) {
      values = Arrays.copyOf(values, (int) Math.min(2L * count, Framing.MAX_RECORD_BYTES));
    }
    values[count++] = value;
  }

  private void restart(@Nullable Kind newKind) {
    kind = newKind;
    count = 0;
  }
}
