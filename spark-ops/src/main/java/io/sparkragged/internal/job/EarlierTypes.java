package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.exists;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.internal.WholeNumbers;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Compares the type of a column of earlier events with that of the new ones. */
final class EarlierTypes {
  private EarlierTypes() {}

  /** Returns the new events' type in the place of a guess, except where it would hold less. */
  static DataType settle(DataType guess, DataType own) {
    if (guess instanceof ArrayType list && own instanceof ArrayType ownList) {
      return DataTypes.createArrayType(settle(list.elementType(), ownList.elementType()));
    } else if (guess instanceof StructType struct && own instanceof StructType ownStruct) {
      StructType settled = new StructType();
      for (StructField field : ownStruct.fields()) {
        Optional<TypedColumn> guessed = TypedColumn.find(struct, field.name());
        settled =
            settled.add(
                field.name(),
                settle(guessed.map(TypedColumn::type).orElse(field.dataType()), field.dataType()));
      }
      for (StructField field : struct.fields()) {
        settled =
            TypedColumn.find(ownStruct, field.name()).isEmpty() ? settled.add(field) : settled;
      }
      return settled;
    }
    boolean holdsLess =
        Types.isInteger(own)
            ? guess instanceof FractionalType
            : own instanceof DateType
                && (guess instanceof TimestampType || guess instanceof TimestampNTZType);
    return holdsLess ? guess : own.asNullable();
  }

  /** The condition that a value holds an exact number too large for its floating-point type. */
  static Column losesDigits(Column value, DataType own, DataType common) {
    if (own instanceof ArrayType list && common instanceof ArrayType wider) {
      return exists(
          value, (Column entry) -> losesDigits(entry, list.elementType(), wider.elementType()));
    } else if (own instanceof StructType struct && common instanceof StructType wider) {
      Column any = lit(false);
      for (StructField field : struct.fields()) {
        DataType type =
            TypedColumn.find(wider, field.name()).map(TypedColumn::type).orElse(field.dataType());
        any = any.or(losesDigits(value.getField(field.name()), field.dataType(), type));
      }
      return any;
    }
    boolean isExact = Types.isInteger(own) || own instanceof DecimalType;
    if (!isExact || !(common instanceof FloatType || common instanceof DoubleType)) {
      return lit(false);
    }
    long bound = common instanceof FloatType ? WholeNumbers.FLOAT_BOUND : WholeNumbers.DOUBLE_BOUND;
    return value.leq(-bound).or(value.geq(bound));
  }

  /** Tells whether one has text where the other has none, which Spark would convert in silence. */
  static boolean mixText(DataType left, DataType right) {
    if (left instanceof ArrayType list && right instanceof ArrayType other) {
      return mixText(list.elementType(), other.elementType());
    } else if (left instanceof StructType struct && right instanceof StructType other) {
      return Arrays.stream(struct.fields())
          .anyMatch(
              field ->
                  TypedColumn.find(other, field.name())
                      .filter(match -> mixText(field.dataType(), match.type()))
                      .isPresent());
    }
    return left instanceof StringType != right instanceof StringType;
  }
}
