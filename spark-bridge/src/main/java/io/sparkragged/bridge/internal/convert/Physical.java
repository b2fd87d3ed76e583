package io.sparkragged.bridge.internal.convert;

import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.UserDefinedType;

/** How Spark holds the values of a type, which decides how they are copied to and from Arrow. */
enum Physical {
  NULL(8),
  BOOLEAN(1),
  BYTE(1),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8),
  DECIMAL(8),
  STRING(8),
  BINARY(8),
  ARRAY(8),
  MAP(8),
  STRUCT(8),
  /**
   * Variants, calendar intervals and whatever Spark adds: Arrow holds the bytes of Spark's rows.
   */
  OPAQUE(8);

  /** The bytes that one element takes in the fixed part of an {@code UnsafeArrayData}. */
  final int slotWidth;

  Physical(int slotWidth) {
    this.slotWidth = slotWidth;
  }

  static DataType underlying(DataType type) {
    return type instanceof UserDefinedType<?> defined ? underlying(defined.sqlType()) : type;
  }

  static Physical of(DataType type) {
    if (type instanceof NullType) {
      return NULL;
    }
    // Generated code names a Java type for every Spark type, those of later releases included.
    return switch (CodeGenerator.javaType(type)) {
      case "boolean" -> BOOLEAN;
      case "byte" -> BYTE;
      case "short" -> SHORT;
      case "int" -> INT;
      case "long" -> LONG;
      case "float" -> FLOAT;
      case "double" -> DOUBLE;
      case "Decimal" -> DECIMAL;
      case "UTF8String" -> STRING;
      case "byte[]" -> BINARY;
      case "ArrayData" -> ARRAY;
      case "MapData" -> MAP;
      case "InternalRow" -> STRUCT;
      default -> OPAQUE;
    };
  }
}
