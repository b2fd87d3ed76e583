package io.sparkragged.formats.internal.tfrecord;

import org.jspecify.annotations.Nullable;

/** The three lists that a {@code tf.train.Feature} can hold, in the order of their fields. */
enum FeatureKind {
  BYTES(1, "bytes_list"),
  FLOAT(2, "float_list"),
  INT64(3, "int64_list");

  final int field;
  private final String fieldName;

  FeatureKind(int field, String fieldName) {
    this.field = field;
    this.fieldName = fieldName;
  }

  static @Nullable FeatureKind ofField(int field) {
    return switch (field) {
      case 1 -> BYTES;
      case 2 -> FLOAT;
      case 3 -> INT64;
      default -> null;
    };
  }

  @Override
  public String toString() {
    return fieldName;
  }
}
