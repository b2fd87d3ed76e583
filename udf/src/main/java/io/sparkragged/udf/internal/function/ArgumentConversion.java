package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.internal.Conversions;
import io.sparkragged.kernels.internal.MlVectors;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * Turns an argument's floats, doubles or decimals into {@code bigint}, or its ML vectors into
 * arrays. It is a call of its own beneath the function's, so it is batched, guarded and attempted
 * as any other.
 *
 * @param name what an error calls the argument
 * @param type the argument's type after the conversion
 * @param fields for a struct, the positions of the fields to convert
 * @param boxed whether the result is in a box, as that of an {@link ExactCast} can be
 */
public record ArgumentConversion(String name, DataType type, List<Integer> fields, boolean boxed)
    implements Kernel {
  private static final StructType VECTOR =
      Types.struct(
          MlVectors.FIELDS,
          DataTypes.ByteType,
          DataTypes.IntegerType,
          Types.nest(DataTypes.IntegerType, 1),
          Types.nest(DataTypes.DoubleType, 1));

  /** Converts numbers or vectors inside any number of arrays. */
  public static ArgumentConversion of(String name, DataType given, boolean boxed) {
    return new ArgumentConversion(name, typeAfter(given), List.of(), boxed);
  }

  /** Tells whether a type holds floats, doubles or decimals, inside any number of arrays. */
  public static boolean givesIntegers(DataType type) {
    return Types.leaf(type) instanceof NumericType && !Types.isInteger(Types.leaf(type));
  }

  /**
   * Tells whether a type holds ML vectors, inside any number of arrays. They are known by the
   * struct that they are stored as, which is all that is left of them where MLlib is absent.
   */
  public static boolean givesArrays(DataType type) {
    DataType leaf = Types.leaf(type);
    return VECTOR.sameType(leaf instanceof UserDefinedType<?> defined ? defined.sqlType() : leaf);
  }

  /** Returns what a conversion makes of a type. */
  public static DataType typeAfter(DataType given) {
    return Types.withLeaf(
        given, givesArrays(given) ? Types.nest(DataTypes.DoubleType, 1) : DataTypes.LongType);
  }

  public BoundFunction bound() {
    return BoundFunction.of(boxed ? new StructType().add("value", type) : type, this);
  }

  @Override
  public FieldVector apply(Inputs inputs, KernelContext context) {
    return Conversions.convert(name, inputs.get(0), fields, boxed, inputs.newBatch());
  }

  @Override
  public Object identity() {
    return this;
  }
}
