package io.sparkragged.formats.internal.tfrecord;

import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A column as a feature.
 *
 * @param leaf the type under all arrays
 * @param depth 0 for a scalar, 1 for a list, and 2 for a list of lists, which is a feature list
 */
record FeatureColumn(String name, DataType leaf, ElementType element, int depth) {
  static Optional<FeatureColumn> of(String name, DataType type) {
    DataType inner = type;
    int arrays = 0;
    for (; arrays < 2 && inner instanceof ArrayType array; arrays++) {
      inner = array.elementType();
    }
    DataType leaf = inner;
    int depth = arrays;
    return ElementType.of(leaf).map(element -> new FeatureColumn(name, leaf, element, depth));
  }

  /** The columns of a schema whose types Spark has already checked with the data source. */
  static FeatureColumn[] allOf(StructType schema) {
    return Arrays.stream(schema.fields())
        .map(field -> of(field.name(), field.dataType()).orElseThrow())
        .toArray(FeatureColumn[]::new);
  }

  Section section() {
    return depth == 2 ? Section.FEATURE_LISTS : Section.FEATURES;
  }

  boolean losesPrecision() {
    return element == ElementType.DOUBLE || element == ElementType.DECIMAL;
  }
}
