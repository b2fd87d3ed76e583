package io.sparkragged.udf;

import io.sparkragged.kernels.internal.memory.Memory;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.Types;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Checks a user's result for all that the engine's unchecked reads rely on: its types, and that
 * every count and offset lies inside a live buffer. Arrow's validators know no expected type, and
 * differ between releases.
 */
final class ResultLayout {
  private ResultLayout() {}

  static FieldVector check(FieldVector result, Field expected, int rows) {
    check("result", result, expected);
    if (result.getValueCount() != rows) {
      throw new BrokenRule(
          "the result has %d entries but the batch has %d rows%s"
              .formatted(result.getValueCount(), rows, hint(result)));
    }
    return result;
  }

  private static void check(String path, FieldVector vector, Field expected) {
    checkType(path, vector, expected.getType());
    int count = vector.getValueCount();
    if (count < 0) {
      throw new BrokenRule(path + " has the value count " + count);
    }
    checkBuffer(path, "validity", vector.getValidityBuffer(), (count + 7L) / 8);
    if (vector instanceof ListVector list) {
      checkList(path, list, expected);
    } else if (vector instanceof StructVector struct) {
      checkFields(path, struct, expected);
    } else if (vector instanceof BaseFixedWidthVector fixed) {
      long bits = vector instanceof BitVector ? 1 : 8L * fixed.getTypeWidth();
      checkBuffer(path, "data", vector.getDataBuffer(), (bits * count + 7) / 8);
    } else {
      checkBuffer(path, "data", vector.getDataBuffer(), checkOffsets(path, vector));
    }
  }

  /** A vector's field can say anything, so its class is asked as well. */
  private static void checkType(String path, FieldVector vector, ArrowType expected) {
    Types.MinorType minor = Types.getMinorTypeForArrowType(expected);
    Field field = vector.getField();
    if (vector.getMinorType() != minor) {
      throw new BrokenRule(
          "%s has the Arrow type %s but must have %s"
              .formatted(path, vector.getMinorType(), minor));
    } else if (field.getDictionary() != null) {
      throw new BrokenRule(path + " is dictionary-encoded but must hold its values");
    } else if (vector instanceof DecimalVector && !field.getType().equals(expected)) {
      throw new BrokenRule(
          "%s has the Arrow type %s but must have %s".formatted(path, field.getType(), expected));
    }
  }

  private static void checkList(String path, ListVector list, Field expected) {
    int end = checkOffsets(path, list);
    if (end == 0 && list.getDataVector() instanceof NullVector) {
      // Arrow's writers give a list its type with the first element, and this batch has had none.
      list.initializeChildrenFromFields(expected.getChildren());
    }
    Field element = expected.getChildren().get(0);
    checkChild(path + "." + element.getName(), list.getDataVector(), element, end);
  }

  private static void checkFields(String path, StructVector struct, Field expected) {
    List<FieldVector> fields = struct.getChildrenFromFields();
    List<String> names = fields.stream().map(FieldVector::getName).toList();
    List<String> wanted = expected.getChildren().stream().map(Field::getName).toList();
    if (!UserTypes.lowerCase(names).equals(UserTypes.lowerCase(wanted))) {
      throw new BrokenRule("%s has the fields %s but must have %s".formatted(path, names, wanted));
    }
    for (int i = 0; i < fields.size(); i++) {
      Field field = expected.getChildren().get(i);
      checkChild(path + "." + field.getName(), fields.get(i), field, struct.getValueCount());
    }
  }

  private static void checkChild(String path, FieldVector child, Field expected, int needed) {
    check(path, child, expected);
    if (child.getValueCount() < needed) {
      throw new BrokenRule(
          "%s has %d entries but its parent needs %d%s"
              .formatted(path, child.getValueCount(), needed, hint(child)));
    }
  }

  /** Returns the last offset. */
  private static int checkOffsets(String path, FieldVector vector) {
    int count = vector.getValueCount();
    if (count == 0) {
      return 0;
    }
    ArrowBuf offsets = vector.getOffsetBuffer();
    checkBuffer(path, "offset", offsets, 4L * count + 4);
    long address = offsets.memoryAddress();
    int previous = 0;
    for (long i = 0; i <= count; i++) {
      int offset = Memory.getInt(address + 4 * i);
      if (offset < previous) {
        throw new BrokenRule(
            "offset %d of %s is %d but must be at least %d".formatted(i, path, offset, previous));
      }
      previous = offset;
    }
    return previous;
  }

  private static void checkBuffer(String path, String role, ArrowBuf buffer, long needed) {
    if (buffer.capacity() < needed) {
      throw new BrokenRule(
          "the %s buffer of %s has %d bytes but needs %d"
              .formatted(role, path, buffer.capacity(), needed));
    } else if (needed > 0 && buffer.refCnt() <= 0) {
      throw new BrokenRule("the %s buffer of %s has been freed".formatted(role, path));
    }
  }

  private static String hint(FieldVector vector) {
    return vector.getValueCount() == 0 ? "; call setValueCount last, and do not close it" : "";
  }
}
