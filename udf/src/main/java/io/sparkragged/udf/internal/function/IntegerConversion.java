package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.internal.WholeNumbers;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/**
 * Turns an argument's floats, doubles or decimals into {@code bigint}. It is a call of its own
 * beneath the function's, so it is batched, guarded and attempted as any other.
 *
 * @param name what an error calls the argument
 * @param type the argument's type after the conversion
 * @param fields for a struct, the positions of the fields to convert
 * @param boxed whether the result is in a box, as that of an {@link ExactCast} can be
 */
public record IntegerConversion(String name, DataType type, List<Integer> fields, boolean boxed)
    implements Kernel {
  /** Converts numbers inside any number of arrays. */
  public static IntegerConversion of(String name, DataType numbers, boolean boxed) {
    return new IntegerConversion(
        name, Types.withLeaf(numbers, DataTypes.LongType), List.of(), boxed);
  }

  /** Tells whether a type holds floats, doubles or decimals, inside any number of arrays. */
  public static boolean appliesTo(DataType type) {
    return Types.leaf(type) instanceof NumericType && !Types.isInteger(Types.leaf(type));
  }

  public BoundFunction bound() {
    return BoundFunction.of(boxed ? new StructType().add("value", type) : type, this);
  }

  @Override
  public FieldVector apply(Inputs inputs, KernelContext context) {
    return WholeNumbers.convert(name, inputs.get(0), fields, boxed, inputs.newBatch());
  }

  @Override
  public Object identity() {
    return this;
  }
}
