package io.sparkragged.kernels.internal.reduce;

import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.memory.Column;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** The types of numbers that adding kernels take and give, and the rules between them. */
public enum NumberType {
  BYTE(1),
  SHORT(2),
  INT(4),
  LONG(8),
  FLOAT(4),
  DOUBLE(8);

  private final int width;

  NumberType(int width) {
    this.width = width;
  }

  static NumberType of(String name, Column numbers) {
    if (numbers.holdsFloatingPoint()) {
      return numbers.width() == Float.BYTES ? FLOAT : DOUBLE;
    }
    if (!numbers.holdsIntegers()) {
      throw new IllegalArgumentException(
          name + " must hold signed integers, floats or doubles, not " + numbers.field());
    }
    return switch (numbers.width()) {
      case Byte.BYTES -> BYTE;
      case Short.BYTES -> SHORT;
      case Integer.BYTES -> INT;
      default -> LONG;
    };
  }

  public int width() {
    return width;
  }

  public boolean isInteger() {
    return this != FLOAT && this != DOUBLE;
  }

  /** Returns the type of a reduction over this type. */
  public NumberType reducedBy(Reduction reduction) {
    return switch (reduction) {
      case MIN, MAX -> this;
      case SUM, PROD -> isInteger() ? LONG : this;
      case MEAN, SQRT_N -> scaled();
    };
  }

  /** Returns the type of this one divided or multiplied by a fraction. */
  public NumberType scaled() {
    return isInteger() ? DOUBLE : this;
  }

  /** Returns the type of a reduction's gradient; only that of a sum neither divides nor scales. */
  public NumberType gradientOf(Reduction reduction) {
    return reduction == Reduction.SUM ? reducedBy(reduction) : scaled();
  }

  /** Returns the type of the sum of this type and another. */
  public NumberType plus(NumberType other) {
    if (isInteger() && other.isInteger()) {
      return LONG;
    }
    return this == other ? this : DOUBLE;
  }

  ArrowType arrowType() {
    return switch (this) {
      case FLOAT -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      default -> new ArrowType.Int(width * Byte.SIZE, true);
    };
  }
}
