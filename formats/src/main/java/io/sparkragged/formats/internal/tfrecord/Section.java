package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The two maps of a record. An Example is a SequenceExample that has only the first.
 *
 * <pre>
 * record        1: map of Feature    2: map of FeatureList
 * map           1: entry, repeated
 * entry         1: name              2: Feature or FeatureList
 * FeatureList   1: Feature, repeated
 * Feature       1, 2 or 3: list, see {@link FeatureKind}
 * list          1: value, repeated
 * </pre>
 */
enum Section {
  FEATURES(1),
  FEATURE_LISTS(2);

  /** The field number in the messages that have a single field. */
  static final int ITEM = 1;

  static final int ENTRY_NAME = 1;
  static final int ENTRY_VALUE = 2;

  final int field;

  Section(int field) {
    this.field = field;
  }

  /** Returns the entries of this map in a record. If two have one name, the last counts. */
  List<Message> entries(Message record) throws IOException {
    return items(record, field);
  }

  /** Returns the features in an entry of {@link #FEATURE_LISTS}. */
  static List<Message> steps(Message entry) throws IOException {
    return items(entry, ENTRY_VALUE);
  }

  static ByteBuffer name(Message entry) throws IOException {
    List<Message> names = entry.fields(ENTRY_NAME);
    return names.isEmpty() ? ByteBuffer.allocate(0) : names.get(names.size() - 1).asBuffer();
  }

  /** A message may come in several parts, which protobuf joins. */
  private static List<Message> items(Message parent, int field) throws IOException {
    List<Message> items = new ArrayList<>();
    for (Message part : parent.fields(field)) {
      items.addAll(part.fields(ITEM));
    }
    return items;
  }
}
