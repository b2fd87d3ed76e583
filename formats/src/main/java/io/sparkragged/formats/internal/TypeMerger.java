package io.sparkragged.formats.internal;

import io.sparkragged.formats.internal.FileSchemas.Conflict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the type that holds the values of two files' types exactly, and that both are read as. */
public record TypeMerger(boolean caseSensitive, Widening widening) {
  private static final List<List<DataType>> WIDER_NUMBERS =
      List.of(
          List.of(
              DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType),
          List.of(
              DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.DoubleType),
          List.of(DataTypes.FloatType, DataTypes.DoubleType));

  /** A format's rule for two different types that hold no others. */
  public interface Widening {
    @Nullable DataType holding(DataType first, DataType second);
  }

  /** The one of two number types that holds all values of the other, if there is one. */
  public static @Nullable DataType widerNumber(DataType first, DataType second) {
    if (first instanceof DecimalType one
        && second instanceof DecimalType other
        && one.scale() == other.scale()) {
      return one.precision() > other.precision() ? one : other;
    }
    for (List<DataType> ladder : WIDER_NUMBERS) {
      if (ladder.contains(first) && ladder.contains(second)) {
        return ladder.indexOf(first) > ladder.indexOf(second) ? first : second;
      }
    }
    return null;
  }

  StructType merge(StructType first, StructType second) {
    return struct("", first, second);
  }

  private DataType merge(String path, DataType first, DataType second) {
    if (first.equals(second) || second instanceof NullType) {
      return first;
    } else if (first instanceof NullType) {
      return second;
    } else if (first instanceof StructType one && second instanceof StructType other) {
      return struct(path, one, other);
    } else if (first instanceof ArrayType one && second instanceof ArrayType other) {
      return DataTypes.createArrayType(merge(path + "[]", one.elementType(), other.elementType()));
    } else if (first instanceof MapType one && second instanceof MapType other) {
      return DataTypes.createMapType(
          merge(path + ".key", one.keyType(), other.keyType()),
          merge(path + ".value", one.valueType(), other.valueType()));
    }
    DataType wider = widening.holding(first, second);
    if (wider == null) {
      throw new Conflict(path, first, second);
    }
    return wider;
  }

  /** A field keeps the place and the spelling that it had first. */
  private StructType struct(String path, StructType first, StructType second) {
    List<StructField> fields = new ArrayList<>(List.of(first.fields()));
    Map<String, Integer> places = new HashMap<>();
    for (int place = 0; place < fields.size(); place++) {
      places.put(key(fields.get(place)), place);
    }
    for (StructField field : second.fields()) {
      Integer place = places.get(key(field));
      if (place == null) {
        fields.add(field);
      } else {
        StructField known = fields.get(place);
        String inner = path.isEmpty() ? known.name() : path + "." + known.name();
        DataType type = merge(inner, known.dataType(), field.dataType());
        fields.set(place, DataTypes.createStructField(known.name(), type, true, known.metadata()));
      }
    }
    return new StructType(fields.toArray(StructField[]::new));
  }

  private String key(StructField field) {
    return caseSensitive ? field.name() : field.name().toLowerCase(Locale.ROOT);
  }
}
