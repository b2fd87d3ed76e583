package io.sparkragged.formats.internal.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/** Parquet has no durations, so pyarrow and Polars note their units in an Arrow schema. */
final class ArrowDurations {
  static final String KEY = "ARROW:schema";

  /** In the order of Arrow's time units. */
  private static final long[] NANOS_PER_UNIT = {1_000_000_000, 1_000_000, 1000, 1};

  private static final int MAX_DEPTH = 128;

  private ArrowDurations() {}

  /**
   * Returns the nanoseconds in each leaf's unit, or 0 for a leaf that is no duration. A schema that
   * does not describe this many leaves was copied from another file, and tells nothing.
   */
  static long[] units(@Nullable String encoded, int leaves) {
    if (encoded == null) {
      return new long[leaves];
    }
    List<Long> units = new ArrayList<>();
    try {
      ByteBuffer bytes =
          ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).order(ByteOrder.LITTLE_ENDIAN);
      // The message follows its length, which since Arrow 0.15 follows a marker.
      bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
      Schema schema = new Schema();
      Message.getRootAsMessage(bytes).header(schema);
      for (int i = 0; i < schema.fieldsLength(); i++) {
        addLeaves(schema.fields(i), 0, units, leaves);
      }
    } catch (RuntimeException unreadable) {
      return new long[leaves];
    }
    return units.size() == leaves
        ? units.stream().mapToLong(Long::longValue).toArray()
        : new long[leaves];
  }

  private static void addLeaves(Field field, int depth, List<Long> units, int most) {
    if (depth > MAX_DEPTH || units.size() > most) {
      throw new IllegalArgumentException("not the schema of this file");
    } else if (field.typeType() == Type.Duration) {
      Duration duration = new Duration();
      field.type(duration);
      units.add(NANOS_PER_UNIT[duration.unit()]);
    } else if (field.childrenLength() == 0) {
      units.add(0L);
    }
    for (int i = 0; i < field.childrenLength(); i++) {
      addLeaves(field.children(i), depth + 1, units, most);
    }
  }
}
