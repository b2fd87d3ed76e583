package io.sparkragged.formats.internal.tfrecord;

import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;

/** The ways in which Spark holds a value that a feature can store. */
enum Element {
  BOOLEAN(Kind.INT64, 1),
  BYTE(Kind.INT64, 1),
  SHORT(Kind.INT64, 2),
  INT(Kind.INT64, 4),
  LONG(Kind.INT64, 8),
  FLOAT(Kind.FLOAT, 4),
  DOUBLE(Kind.FLOAT, 8),
  DECIMAL(Kind.FLOAT, 8),
  STRING(Kind.BYTES, 8),
  BINARY(Kind.BYTES, 8);

  final Kind kind;

  /** The bytes of a slot in one of Spark's unsafe arrays. */
  final int width;

  Element(Kind kind, int width) {
    this.kind = kind;
    this.width = width;
  }

  static Optional<Element> of(DataType type) {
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
