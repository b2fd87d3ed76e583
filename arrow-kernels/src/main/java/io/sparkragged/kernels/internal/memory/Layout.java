package io.sparkragged.kernels.internal.memory;

import java.util.List;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;

/** How a vector's entries lie in memory, which is all that moving them depends on. */
public enum Layout {
  /** No buffer at all: every entry is NULL. */
  NULL,
  BITS,
  FIXED_WIDTH,
  VARIABLE_WIDTH,
  /** Lists, and maps, which are lists of key and value structs. */
  LIST,
  STRUCT;

  static Layout of(ValueVector vector) {
    if (vector instanceof ListVector) {
      return LIST;
    } else if (vector instanceof BitVector) {
      return BITS;
    } else if (vector instanceof BaseFixedWidthVector) {
      return FIXED_WIDTH;
    } else if (vector instanceof BaseVariableWidthVector) {
      return VARIABLE_WIDTH;
    } else if (vector instanceof StructVector) {
      return STRUCT;
    } else if (vector instanceof NullVector) {
      return NULL;
    }
    throw new IllegalArgumentException(
        "the kernels do not take "
            + vector.getMinorType()
            + " vectors; convert unions, views, large and fixed-size types to the plain ones");
  }

  /** Returns the bytes of one value, or 0 where values have no fixed number of whole bytes. */
  static int width(ValueVector vector) {
    return vector instanceof BaseFixedWidthVector fixed ? fixed.getTypeWidth() : 0;
  }

  boolean hasOffsets() {
    return this == LIST || this == VARIABLE_WIDTH;
  }

  boolean hasData() {
    return this == BITS || this == FIXED_WIDTH || this == VARIABLE_WIDTH;
  }

  List<FieldVector> children(FieldVector vector) {
    return switch (this) {
      case LIST -> List.of(((ListVector) vector).getDataVector());
      case STRUCT -> vector.getChildrenFromFields();
      default -> List.of();
    };
  }
}
