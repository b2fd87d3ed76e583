package io.sparkragged.formats.internal.arrow.ipc;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Which of Spark's types an Arrow file can hold. */
public final class StoredTypes {
  private static final List<Class<? extends DataType>> SCALARS =
      List.of(
          NullType.class,
          BooleanType.class,
          NumericType.class,
          StringType.class,
          BinaryType.class,
          DateType.class,
          TimestampType.class,
          TimestampNTZType.class,
          DayTimeIntervalType.class,
          YearMonthIntervalType.class);

  private StoredTypes() {}

  /** A user-defined type is stored as the type that it is made of. */
  public static DataType underlying(DataType type) {
    return type instanceof UserDefinedType<?> defined ? underlying(defined.sqlType()) : type;
  }

  public static boolean contains(DataType declared) {
    DataType type = underlying(declared);
    if (type instanceof ArrayType array) {
      return contains(array.elementType());
    } else if (type instanceof MapType map) {
      return !(map.keyType() instanceof NullType)
          && contains(map.keyType())
          && contains(map.valueType());
    } else if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .map(StructField::dataType)
          .allMatch(StoredTypes::contains);
    }
    return SCALARS.stream().anyMatch(scalar -> scalar.isInstance(type));
  }
}
