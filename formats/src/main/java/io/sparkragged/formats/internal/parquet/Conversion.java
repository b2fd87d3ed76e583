package io.sparkragged.formats.internal.parquet;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/**
 * Copies a vector that Spark's reader has filled into one of the wanted type.
 *
 * @param read the type to ask of Spark's reader
 * @param leaf null for a list, map or struct
 */
record Conversion(DataType wanted, DataType read, List<Conversion> parts, @Nullable Leaf leaf) {
  /** Copies one value that is not NULL. */
  interface Leaf {
    void copy(WritableColumnVector from, WritableColumnVector to, int index);
  }

  static Conversion ofLeaf(DataType wanted, DataType read, Leaf leaf) {
    return new Conversion(wanted, read, List.of(), leaf);
  }

  static Conversion of(
      DataType wanted,
      @Nullable StoredColumn stored,
      String name,
      boolean caseSensitive,
      LeafConversions leaves) {
    Meaning meaning = stored == null ? null : stored.meaning();
    if (stored != null) {
      Leaf leaf =
          meaning == null
              ? leaves.numbers(stored.type(), wanted, name)
              : leaves.of(meaning, stored.type(), wanted, name);
      if (leaf != null) {
        return ofLeaf(wanted, stored.type(), leaf);
      }
    }
    List<DataType> types = StoredColumn.parts(wanted);
    if (stored == null || types.isEmpty()) {
      return unchanged(wanted);
    }
    List<@Nullable StoredColumn> found = stored.partsLike(wanted, caseSensitive);
    List<Conversion> parts = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      String inner =
          wanted instanceof StructType struct ? name + "." + struct.fields()[i].name() : name;
      parts.add(of(types.get(i), found.get(i), inner, caseSensitive, leaves));
    }
    DataType read = StoredColumn.withParts(wanted, parts.stream().map(Conversion::read).toList());
    return new Conversion(wanted, read, parts, null);
  }

  private static Conversion unchanged(DataType type) {
    DataType plain = type instanceof UserDefinedType<?> user ? user.sqlType() : type;
    List<DataType> parts =
        plain.typeName().equals("variant")
            ? List.of(DataTypes.BinaryType, DataTypes.BinaryType)
            : StoredColumn.parts(plain);
    return parts.isEmpty()
        ? ofLeaf(type, type, copier(plain))
        : new Conversion(plain, type, parts.stream().map(Conversion::unchanged).toList(), null);
  }

  private static Leaf copier(DataType type) {
    if (type instanceof DecimalType decimal) {
      int digits = decimal.precision();
      return (from, to, i) -> to.putDecimal(i, from.getDecimal(i, digits, decimal.scale()), digits);
    } else if (type instanceof StringType || type instanceof BinaryType) {
      return (from, to, i) -> to.putByteArray(i, from.getBinary(i));
    } else if (type instanceof BooleanType) {
      return (from, to, i) -> to.putBoolean(i, from.getBoolean(i));
    } else if (type instanceof FloatType) {
      return (from, to, i) -> to.putFloat(i, from.getFloat(i));
    } else if (type instanceof DoubleType) {
      return (from, to, i) -> to.putDouble(i, from.getDouble(i));
    }
    return switch (type.defaultSize()) {
      case Long.BYTES -> (from, to, i) -> to.putLong(i, from.getLong(i));
      case Integer.BYTES -> (from, to, i) -> to.putInt(i, from.getInt(i));
      case Short.BYTES -> (from, to, i) -> to.putShort(i, from.getShort(i));
      default -> (from, to, i) -> to.putByte(i, from.getByte(i));
    };
  }

  /** If not, the vector that was read can be handed on. */
  boolean changesType() {
    return !(read instanceof UserDefinedType<?>) && !read.equals(wanted);
  }

  /** Fills a vector that has been reset. Every entry keeps its place. */
  void copy(WritableColumnVector from, WritableColumnVector to, int count) {
    copy(from, to, count, count);
  }

  /**
   * The entries from {@code present} on belong to NULL structs, and need not exist in the source.
   */
  private void copy(WritableColumnVector from, WritableColumnVector to, int present, int count) {
    to.reserve(count);
    boolean isList = wanted instanceof ArrayType || wanted instanceof MapType;
    int end = 0;
    for (int i = 0; i < count; i++) {
      if (i >= present || from.isNullAt(i)) {
        to.putNull(i);
      } else if (leaf != null) {
        leaf.copy(from, to, i);
      } else if (isList) {
        int length = from.getArrayLength(i);
        int offset = length == 0 ? end : from.getArrayOffset(i);
        end = Math.max(end, offset + length);
        to.getChild(0).reserve(end);
        to.putArray(i, offset, length);
      } else {
        end = i + 1;
      }
    }
    for (int i = 0; i < parts.size(); i++) {
      parts.get(i).copy(from.getChild(i), to.getChild(i), end, isList ? end : count);
    }
  }
}
