package io.sparkragged.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.internal.slices.IndexedSlicesColumn;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.WrongCall;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalInt;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The Spark type of IndexedSlices, and the check of an argument that is to have it. */
final class SlicesTypes {
  private static final DataType INTEGERS = Types.nest(DataTypes.LongType, 1);
  private static final String EXPECTED =
      "struct<indices: array of integers, values: array of numbers or slices, dense_shape: array of"
          + " integers>, as indexed_slices gives";

  /** Each dimension nests the result's type once more, and Spark walks types by recursion. */
  private static final int MAX_RANK = 32;

  private SlicesTypes() {}

  /** Returns the struct whose field {@code values} has the given type. */
  static StructType of(DataType values) {
    return Types.struct(IndexedSlicesColumn.FIELDS, INTEGERS, values, INTEGERS);
  }

  /**
   * Takes IndexedSlices, and returns the type of their field {@code values}. The fields may come in
   * any order and letter case, with whole numbers of any type. Decimals and ML vectors become
   * doubles.
   */
  static DataType take(Arguments arguments, String name) {
    return take(arguments, name, Types.nest(DataTypes.DoubleType, 1));
  }

  /** Like {@link #take(Arguments, String)}, where untyped values become {@code untypedValues}. */
  static DataType take(Arguments arguments, String name, DataType untypedValues) {
    if (arguments.type(name) instanceof NullType) {
      arguments.cast(name, of(untypedValues));
      return untypedValues;
    }
    if (!(arguments.type(name) instanceof StructType given)
        || !Arrays.stream(given.fieldNames())
            .map(field -> field.toLowerCase(Locale.ROOT))
            .sorted()
            .toList()
            .equals(IndexedSlicesColumn.FIELDS.stream().sorted().toList())) {
      throw arguments.wrongType(name, EXPECTED);
    }
    StructType taken = new StructType();
    DataType values = untypedValues;
    for (StructField field : given.fields()) {
      boolean isValues = field.name().equalsIgnoreCase("values");
      DataType type =
          isValues ? asValues(field.dataType(), untypedValues) : asIntegers(field.dataType());
      if (type == null) {
        throw arguments.wrongType(name, EXPECTED);
      }
      taken = taken.add(field.name(), type);
      values = isValues ? type : values;
    }
    arguments.cast(name, taken);
    arguments.convertFields(name, field -> !field.equalsIgnoreCase("values"));
    return ArgumentConversion.givesArrays(values) ? ArgumentConversion.typeAfter(values) : values;
  }

  /** Takes slices and {@code dense_shape}. A bare {@code array()} takes the shape's rank. */
  static DataType takeValues(Arguments arguments, String values) {
    arguments.integers("dense_shape", 1);
    OptionalInt rank = arguments.knownSize("dense_shape");
    boolean takesRank = rank.isPresent() && Types.isUntyped(arguments.type(values));
    return arguments.numbers(values, takesRank ? checkRank(rank.getAsInt()) : 1);
  }

  static int checkRank(int rank) {
    if (rank < 1 || rank > MAX_RANK) {
      throw new WrongCall(
          "rank, the size of dense_shape, is " + rank + " but must be from 1 to " + MAX_RANK);
    }
    return rank;
  }

  /** Tells whether an argument is a bare NULL, or a struct whose values have no type. */
  static boolean isUntyped(Arguments arguments, String name) {
    return arguments.type(name) instanceof StructType struct
        ? Arrays.stream(struct.fields())
            .anyMatch(
                field ->
                    field.name().equalsIgnoreCase("values") && Types.isUntyped(field.dataType()))
        : arguments.type(name) instanceof NullType;
  }

  private static @Nullable DataType asValues(DataType type, DataType untyped) {
    DataType leaf = Types.leaf(type);
    if (leaf instanceof NullType) {
      return Types.depth(type) <= Types.depth(untyped)
          ? untyped
          : Types.withLeaf(type, Types.leaf(untyped));
    } else if (ArgumentConversion.givesArrays(type)) {
      return type.asNullable();
    } else if (Types.depth(type) == 0 || !(leaf instanceof NumericType)) {
      return null;
    }
    return Types.withLeaf(type, leaf instanceof DecimalType ? DataTypes.DoubleType : leaf);
  }

  private static @Nullable DataType asIntegers(DataType type) {
    if (Types.isUntyped(type) && Types.depth(type) <= 1) {
      return INTEGERS;
    }
    return Types.depth(type) == 1 && Types.leaf(type) instanceof NumericType
        ? type.asNullable()
        : null;
  }
}
