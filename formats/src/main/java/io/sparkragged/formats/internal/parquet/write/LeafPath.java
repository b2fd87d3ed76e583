package io.sparkragged.formats.internal.parquet.write;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The way from a row to one of its Parquet columns. Step 0 picks a field of the row, and each
 * further step goes into the value of the step before.
 *
 * @param name the column's name, with those of the struct fields on the way
 */
record LeafPath(String name, List<Step> steps, DataType leafType) {
  /** Each step takes up to two definition levels, and a level is kept in a byte. */
  private static final int MAX_STEPS = 127;

  enum Kind {
    FIELD,
    ELEMENTS,
    KEYS,
    VALUES
  }

  /** {@code ordinal} and {@code fieldCount} tell a field's place in its struct. */
  record Step(Kind kind, boolean nullable, int ordinal, int fieldCount) {}

  /** Returns a column's leaves in the file's order, or none if Spark has to write the column. */
  static List<LeafPath> of(StructType schema, int ordinal) {
    List<LeafPath> leaves =
        new LeafPath("", List.of(), schema).field(schema, ordinal).leaves().toList();
    return leaves.stream().allMatch(leaf -> PageValues.supports(leaf.leafType))
        ? leaves
        : List.of();
  }

  private Stream<LeafPath> leaves() {
    if (steps.size() == MAX_STEPS) {
      return Stream.of(this);
    } else if (leafType instanceof ArrayType list) {
      return entries(Kind.ELEMENTS, list.containsNull(), list.elementType()).leaves();
    } else if (leafType instanceof MapType map) {
      return Stream.concat(
          entries(Kind.KEYS, false, map.keyType()).leaves(),
          entries(Kind.VALUES, map.valueContainsNull(), map.valueType()).leaves());
    } else if (leafType instanceof StructType struct && struct.length() > 0) {
      return IntStream.range(0, struct.length()).boxed().flatMap(i -> field(struct, i).leaves());
    }
    return Stream.of(this);
  }

  private LeafPath field(StructType struct, int ordinal) {
    StructField field = struct.fields()[ordinal];
    return then(
        steps.isEmpty() ? field.name() : name + "." + field.name(),
        new Step(Kind.FIELD, field.nullable(), ordinal, struct.length()),
        field.dataType());
  }

  private LeafPath entries(Kind kind, boolean nullable, DataType type) {
    return then(name, new Step(kind, nullable, 0, 0), type);
  }

  private LeafPath then(String longerName, Step step, DataType type) {
    return new LeafPath(longerName, Stream.concat(steps.stream(), Stream.of(step)).toList(), type);
  }
}
