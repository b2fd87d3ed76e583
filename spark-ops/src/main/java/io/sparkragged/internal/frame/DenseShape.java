package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_repeat;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.DataType;

/** The shape of a tensor whose slices are the rows of a DataFrame, and expressions on a slice. */
public record DenseShape(List<Long> sizes) {

  public static DenseShape of(Checks checks, long... sizes) {
    if (sizes.length == 0
        || Arrays.stream(sizes).anyMatch(size -> size < 0)
        || Arrays.stream(sizes).skip(1).anyMatch(size -> size > Integer.MAX_VALUE)) {
      throw checks.refusal(
          "the dense shape %s must be a height of at least 0, then a slice's sizes in [0, %s]"
              .formatted(Arrays.toString(sizes), Integer.MAX_VALUE));
    }
    return new DenseShape(Arrays.stream(sizes).boxed().toList());
  }

  public long height() {
    return sizes.get(0);
  }

  public int sliceRank() {
    return sizes.size() - 1;
  }

  public long[] toArray() {
    return sizes.stream().mapToLong(Long::longValue).toArray();
  }

  public Column literal() {
    return array(sizes.stream().map(size -> lit(size)).toArray(Column[]::new));
  }

  public void requireEqual(Checks checks, DenseShape other) {
    if (!equals(other)) {
      throw checks.refusal("the dense shapes %s and %s differ".formatted(sizes, other.sizes));
    }
  }

  /** The slice, which must be NULL or have this shape. {@code index} is for the message. */
  public Column checked(Checks checks, Column index, Column slice) {
    return checked(checks, index, slice, 1);
  }

  public Column zeros(DataType sliceType) {
    Column zeros = lit(0).cast(NumberTypes.number(sliceType));
    for (int axis = sliceRank(); axis > 0; axis--) {
      zeros = array_repeat(zeros, sizes.get(axis).intValue());
    }
    return zeros;
  }

  /** One slice as the struct that the row functions take. */
  public Column inRow(Column index, Column slice) {
    return call_function("indexed_slices", array(index), array(slice), literal());
  }

  /** Multiplies on the batch operator, where {@code transform} would interpret each number. */
  public Column scaled(Column index, Column slice, Column factor) {
    return call_function("slices_scale", inRow(index, slice), factor).getField("values").getItem(0);
  }

  /** Applies a function to each number of a slice. */
  public Column map(Column slice, UnaryOperator<Column> function) {
    return map(slice, function, sliceRank());
  }

  private static Column map(Column part, UnaryOperator<Column> function, int depth) {
    return depth == 0
        ? function.apply(part)
        : transform(part, entry -> map(entry, function, depth - 1));
  }

  private Column checked(Checks checks, Column index, Column part, int axis) {
    if (axis > sliceRank()) {
      return part;
    }
    return when(
            part.isNotNull().and(size(part).notEqual(sizes.get(axis))),
            checks.failure(
                "the slice at index %s has size %s on axis %s of the dense shape %s",
                index, size(part), axis, sizes.toString()))
        .otherwise(
            axis == sliceRank()
                ? part
                : transform(part, entry -> checked(checks, index, entry, axis + 1)));
  }
}
