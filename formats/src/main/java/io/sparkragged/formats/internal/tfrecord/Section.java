package io.sparkragged.formats.internal.tfrecord;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The two maps of a record. An Example is a SequenceExample that has only the first.
 *
 * <pre>
 * record        1: map of Feature    2: map of FeatureList
 * map           1: entry, repeated
 * entry         1: name              2: Feature or FeatureList
 * FeatureList   1: Feature, repeated
 * Feature       1, 2 or 3: list, see {@link Kind}
 * list          1: value, repeated
 * </pre>
 */
enum Section {
  FEATURES(1),
  FEATURE_LISTS(2);

  /** The field of each message that has only one. */
  static final int ITEM = 1;

  static final int ENTRY_NAME = 1;
  static final int ENTRY_VALUE = 2;

  final int field;

  Section(int field) {
    this.field = field;
  }

  /** Hands over each entry with its name. Of two with one name, protobuf lets the last count. */
  void forEachEntry(Wire record, BiConsumer<ByteBuffer, Wire> action) {
    Wire maps = record.copy();
    for (Wire map = maps.next(field); map != null; map = maps.next(field)) {
      for (Wire entry = map.next(ITEM); entry != null; entry = map.next(ITEM)) {
        action.accept(name(entry.copy()), entry);
      }
    }
  }

  /** The features in an entry of {@link #FEATURE_LISTS}. */
  static List<Wire> steps(Wire entry) {
    List<Wire> steps = new ArrayList<>();
    for (Wire list = entry.next(ENTRY_VALUE); list != null; list = entry.next(ENTRY_VALUE)) {
      for (Wire step = list.next(ITEM); step != null; step = list.next(ITEM)) {
        steps.add(step);
      }
    }
    return steps;
  }

  private static ByteBuffer name(Wire entry) {
    Wire last = null;
    for (Wire name = entry.next(ENTRY_NAME); name != null; name = entry.next(ENTRY_NAME)) {
      last = name;
    }
    return last == null ? ByteBuffer.allocate(0) : last.rest();
  }
}
