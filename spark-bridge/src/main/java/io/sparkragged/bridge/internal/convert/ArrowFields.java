package io.sparkragged.bridge.internal.convert;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * The Arrow field for each Spark type. Spark's own mapping refuses some types and repeated field
 * names, and its signature differs between releases.
 */
public final class ArrowFields {
  private ArrowFields() {}

  public static Field of(String name, DataType declared) {
    DataType type = Physical.underlying(declared);
    if (type instanceof ArrayType array) {
      return nested(name, ArrowType.List.INSTANCE, List.of(of("element", array.elementType())));
    } else if (type instanceof MapType map) {
      List<Field> pair = List.of(required(of("key", map.keyType())), of("value", map.valueType()));
      Field entries = required(nested("entries", ArrowType.Struct.INSTANCE, pair));
      return nested(name, new ArrowType.Map(false), List.of(entries));
    } else if (type instanceof StructType struct) {
      return nested(name, ArrowType.Struct.INSTANCE, fields(struct));
    }
    return Field.nullable(name, scalar(type));
  }

  /** An Arrow struct vector keeps only the last child of a name, so names are made distinct. */
  private static List<Field> fields(StructType struct) {
    Set<String> taken = new HashSet<>();
    List<Field> fields = new ArrayList<>();
    for (StructField field : struct.fields()) {
      String name = field.name();
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      fields.add(of(name, field.dataType()));
    }
    return fields;
  }

  private static ArrowType scalar(DataType type) {
    if (type instanceof DateType) {
      return new ArrowType.Date(DateUnit.DAY);
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      return new ArrowType.Timestamp(
          TimeUnit.MICROSECOND, type instanceof TimestampType ? "UTC" : null);
    } else if (type instanceof DecimalType decimal) {
      return new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128);
    }
    Physical physical = Physical.of(type);
    return switch (physical) {
      case NULL -> ArrowType.Null.INSTANCE;
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case BYTE, SHORT, INT, LONG -> new ArrowType.Int(physical.slotWidth * Byte.SIZE, true);
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case STRING -> ArrowType.Utf8.INSTANCE;
      default -> ArrowType.Binary.INSTANCE;
    };
  }

  private static Field nested(String name, ArrowType type, List<Field> children) {
    return new Field(name, FieldType.nullable(type), children);
  }

  private static Field required(Field field) {
    return new Field(field.getName(), FieldType.notNullable(field.getType()), field.getChildren());
  }
}
