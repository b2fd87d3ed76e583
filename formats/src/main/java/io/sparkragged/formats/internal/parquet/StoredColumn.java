package io.sparkragged.formats.internal.parquet;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A part of a file's schema, as Spark understands its {@link PlainFooter}. */
record StoredColumn(ParquetColumn column, PlainFooter footer) {
  DataType type() {
    return column.sparkType();
  }

  @Nullable Meaning meaning() {
    return column.isPrimitive() ? footer.meaning(column.descriptor().get().getPath()) : null;
  }

  /** The field of a struct that has this name, or else the name in another case. */
  Optional<StoredColumn> field(String name, boolean caseSensitive) {
    if (!(type() instanceof StructType struct)) {
      return Optional.empty();
    }
    List<String> names = List.of(struct.fieldNames());
    return names.stream()
        .filter(caseSensitive || names.contains(name) ? name::equals : name::equalsIgnoreCase)
        .findFirst()
        .map(found -> child(names.indexOf(found)));
  }

  boolean hasNanoseconds(String field, boolean caseSensitive) {
    return field(field, caseSensitive)
        .map(StoredColumn::meaning)
        .filter(Meaning::isNanosecondTimestamp)
        .isPresent();
  }

  /** What the file has for each of the {@link #parts} of a type, or null where it has nothing. */
  List<@Nullable StoredColumn> partsLike(DataType wanted, boolean caseSensitive) {
    List<@Nullable StoredColumn> found = new ArrayList<>();
    for (int i = 0; i < parts(wanted).size(); i++) {
      if (wanted instanceof StructType struct) {
        found.add(field(struct.fields()[i].name(), caseSensitive).orElse(null));
      } else {
        found.add(wanted.getClass() == type().getClass() ? child(i) : null);
      }
    }
    return found;
  }

  private StoredColumn child(int index) {
    return new StoredColumn(column.children().apply(index), footer);
  }

  /** Replaces each leaf of a type that has a meaning in the file. */
  DataType retype(DataType type, BiFunction<DataType, StoredColumn, DataType> retyped) {
    if (meaning() != null) {
      return retyped.apply(type, this);
    }
    List<DataType> parts = new ArrayList<>(parts(type));
    List<@Nullable StoredColumn> stored = partsLike(type, false);
    for (int i = 0; i < parts.size(); i++) {
      StoredColumn part = stored.get(i);
      parts.set(i, part == null ? parts.get(i) : part.retype(parts.get(i), retyped));
    }
    return withParts(type, parts);
  }

  /** The types of the children of a type's vector. */
  static List<DataType> parts(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).map(StructField::dataType).toList();
    } else if (type instanceof MapType map) {
      return List.of(map.keyType(), map.valueType());
    }
    return type instanceof ArrayType list ? List.of(list.elementType()) : List.of();
  }

  static DataType withParts(DataType type, List<DataType> parts) {
    if (type instanceof StructType struct) {
      StructField[] fields = struct.fields().clone();
      Arrays.setAll(
          fields,
          i ->
              new StructField(
                  fields[i].name(), parts.get(i), fields[i].nullable(), fields[i].metadata()));
      return new StructType(fields);
    } else if (type instanceof MapType map) {
      return new MapType(parts.get(0), parts.get(1), map.valueContainsNull());
    }
    return type instanceof ArrayType list ? new ArrayType(parts.get(0), list.containsNull()) : type;
  }
}
