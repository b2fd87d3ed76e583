package io.sparkragged.formats.internal.tfrecord;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/** The physical Spark types that a feature can store. */
enum ElementType {
  BOOLEAN(FeatureKind.INT64, 1),
  BYTE(FeatureKind.INT64, 1),
  SHORT(FeatureKind.INT64, 2),
  INT(FeatureKind.INT64, 4),
  LONG(FeatureKind.INT64, 8),
  FLOAT(FeatureKind.FLOAT, 4),
  DOUBLE(FeatureKind.FLOAT, 8),
  DECIMAL(FeatureKind.FLOAT, 8),
  STRING(FeatureKind.BYTES, 8),
  BINARY(FeatureKind.BYTES, 8);

  final FeatureKind kind;

  /** The bytes of a slot in one of Spark's unsafe arrays. */
  final int width;

  ElementType(FeatureKind kind, int width) {
    this.kind = kind;
    this.width = width;
  }

  static Optional<ElementType> of(DataType type) {
    if (type instanceof DecimalType) {
      return Optional.of(DECIMAL);
    }
    if (type instanceof StringType) {
      return Optional.of(STRING);
    }
    return Optional.ofNullable(
        switch (type.catalogString()) {
          case "boolean" -> BOOLEAN;
          case "tinyint" -> BYTE;
          case "smallint" -> SHORT;
          case "int", "date" -> INT;
          case "bigint", "timestamp", "timestamp_ntz" -> LONG;
          case "float" -> FLOAT;
          case "double" -> DOUBLE;
          case "binary" -> BINARY;
          default -> null;
        });
  }
}
