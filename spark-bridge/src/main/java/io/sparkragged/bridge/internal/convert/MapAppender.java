package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Storage;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.MapType;

/** Appends maps, which Arrow holds as lists of key and value structs. */
final class MapAppender extends Appender {
  private final Storage entries;
  private final Appender keys;
  private final Appender values;

  MapAppender(MapType type, Storage storage) {
    super(storage);
    entries = storage.child(0);
    keys = create(type.keyType(), entries.child(0));
    values = create(type.valueType(), entries.child(1));
  }

  @Override
  public long bytes() {
    return 4L * size + keys.bytes() + values.bytes();
  }

  @Override
  public void clear() {
    super.clear();
    keys.clear();
    values.clear();
  }

  @Override
  void putValue(SpecializedGetters source, int ordinal) {
    MapData map = source.getMap(ordinal);
    entries.reserve((long) keys.size + map.numElements(), keys.size);
    Bits.appendRepeated(entries.validityAddress(), keys.size, true, map.numElements());
    keys.appendAll(map.keyArray());
    values.appendAll(map.valueArray());
    putEnd(keys.size);
  }

  @Override
  void putNull() {
    putEnd(keys.size);
  }
}
