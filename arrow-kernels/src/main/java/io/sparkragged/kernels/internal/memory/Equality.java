package io.sparkragged.kernels.internal.memory;

import java.util.Arrays;

/** Compares entries of two columns of one type, as SQL's {@code <=>} does. */
@FunctionalInterface
public interface Equality {
  boolean test(int leftEntry, int rightEntry);

  static Equality between(Column left, Column right) {
    Equality values = ofValues(left, right);
    if (!left.hasNulls() && !right.hasNulls()) {
      return values;
    }
    return (i, j) -> left.isNull(i) ? right.isNull(j) : !right.isNull(j) && values.test(i, j);
  }

  private static Equality ofValues(Column left, Column right) {
    if (left.holdsIntegers()) {
      return (i, j) -> left.integer(i) == right.integer(j);
    } else if (left.holdsFloatingPoint()) {
      return (i, j) ->
          left.number(i) == right.number(j)
              || (Double.isNaN(left.number(i)) && Double.isNaN(right.number(j)));
    }
    long leftData = left.dataAddress();
    long rightData = right.dataAddress();
    long width = left.width();
    return switch (left.layout()) {
      case NULL -> (i, j) -> true;
      case BITS -> (i, j) -> Bits.get(leftData, i) == Bits.get(rightData, j);
      case FIXED_WIDTH -> (i, j) -> sameBytes(leftData + i * width, rightData + j * width, width);
      case VARIABLE_WIDTH ->
          (i, j) ->
              left.length(i) == right.length(j)
                  && sameBytes(
                      leftData + left.start(i), rightData + right.start(j), left.length(i));
      case LIST -> ofLists(left, right);
      case STRUCT -> ofStructs(left, right);
    };
  }

  private static Equality ofLists(Column left, Column right) {
    Equality elements = between(left.elements(), right.elements());
    return (i, j) -> {
      boolean equal = left.length(i) == right.length(j);
      for (int position = 0; equal && position < left.length(i); position++) {
        equal = elements.test(left.start(i) + position, right.start(j) + position);
      }
      return equal;
    };
  }

  private static Equality ofStructs(Column left, Column right) {
    Equality[] fields = new Equality[left.childCount()];
    Arrays.setAll(fields, field -> between(left.child(field), right.child(field)));
    return (i, j) -> {
      for (Equality field : fields) {
        if (!field.test(i, j)) {
          return false;
        }
      }
      return true;
    };
  }

  private static boolean sameBytes(long left, long right, long count) {
    for (long offset = 0; offset < count; offset++) {
      if (Memory.getByte(left + offset) != Memory.getByte(right + offset)) {
        return false;
      }
    }
    return true;
  }
}
