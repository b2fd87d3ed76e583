package io.sparkragged.formats.internal.parquet;

import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.SchemaElement;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Compares a raw footer's numbers with a query's, which is quicker than converting its schema. */
final class StoredNumbers {
  private StoredNumbers() {}

  /** Tells whether the query wants a leaf as a number that Spark's reader cannot make of it. */
  static boolean differ(List<String> path, SchemaElement leaf, StructType required) {
    DataType stored = typeOf(leaf);
    return stored != null && LeafConversions.differ(stored, wanted(path, required));
  }

  /** Passes over the names that only wrap a list's or a map's entries. */
  private static DataType wanted(List<String> path, StructType required) {
    if (field(required, path.get(0)).isEmpty()) {
      return required;
    }
    DataType type = required;
    for (String name : path) {
      if (type instanceof StructType struct) {
        type = field(struct, name).orElse(type);
      } else if (type instanceof MapType map) {
        type = name.equals("key") ? map.keyType() : name.equals("value") ? map.valueType() : map;
      }
      while (type instanceof ArrayType list) {
        type = list.elementType();
      }
    }
    return type;
  }

  private static Optional<DataType> field(StructType struct, String name) {
    for (StructField field : struct.fields()) {
      if (field.name().equalsIgnoreCase(name)) {
        return Optional.of(field.dataType());
      }
    }
    return Optional.empty();
  }

  private static @Nullable DataType typeOf(SchemaElement leaf) {
    if (leaf.isSetConverted_type()) {
      return switch (leaf.getConverted_type()) {
        case INT_8 -> DataTypes.ByteType;
        case INT_16, UINT_8 -> DataTypes.ShortType;
        case INT_32, UINT_16 -> DataTypes.IntegerType;
        case INT_64, UINT_32 -> DataTypes.LongType;
        case UINT_64 -> DataTypes.createDecimalType(20, 0);
        case DECIMAL -> DataTypes.createDecimalType(leaf.getPrecision(), leaf.getScale());
        default -> null;
      };
    }
    return switch (leaf.getType()) {
      case INT32 -> DataTypes.IntegerType;
      case INT64 -> DataTypes.LongType;
      case FLOAT -> DataTypes.FloatType;
      case DOUBLE -> DataTypes.DoubleType;
      default -> null;
    };
  }
}
