package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Lists.field;
import static io.sparkragged.kernels.testing.Lists.map;
import static io.sparkragged.kernels.testing.Lists.tabulate;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.VarBinaryVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Turns plain values into vectors and back. Integers of every width are {@code Long}, a struct is a
 * {@code Map} by field name, and a map is a {@code List} of key and value structs.
 */
public final class Vectors {
  /** Bytes that compare by content. */
  public record Binary(String hex) {}

  private Vectors() {}

  public static FieldVector write(Field type, List<Object> values, BufferAllocator allocator) {
    return write(type, values, allocator, null);
  }

  /** With {@code junk}, first offsets may be past 0, and NULL entries may hide values. */
  public static FieldVector write(
      Field type, List<Object> values, BufferAllocator allocator, Generator junk) {
    FieldVector vector = type.createVector(allocator);
    fill(vector, type, values, junk);
    return vector;
  }

  public static List<Object> read(FieldVector vector) {
    return tabulate(vector.getValueCount(), index -> read(vector, index));
  }

  private static Object read(FieldVector vector, int index) {
    if (vector.isNull(index)) {
      return null;
    } else if (vector instanceof ListVector lists) {
      int start = lists.getElementStartIndex(index);
      return tabulate(
          lists.getElementEndIndex(index) - start, i -> read(lists.getDataVector(), start + i));
    } else if (vector instanceof StructVector) {
      Map<String, Object> struct = new LinkedHashMap<>();
      vector
          .getChildrenFromFields()
          .forEach(child -> struct.put(child.getName(), read(child, index)));
      return struct;
    } else if (vector instanceof BaseIntVector integers) {
      return integers.getValueAsLong(index);
    } else if (vector instanceof VarBinaryVector binary) {
      return new Binary(HexFormat.of().formatHex(binary.get(index)));
    }
    Object value = vector.getObject(index);
    return vector instanceof VarCharVector ? value.toString() : value;
  }

  private static void fill(FieldVector vector, Field type, List<Object> values, Generator junk) {
    int size = values.size();
    if (vector instanceof NullVector) {
      vector.setValueCount(size);
      return;
    }
    List<Object> stored = map(values, value -> value == null ? hidden(type, junk) : value);
    List<byte[]> buffers = new ArrayList<>();
    buffers.add(bits(size, index -> values.get(index) != null));
    if (vector instanceof StructVector) {
      for (int i = 0; i < type.getChildren().size(); i++) {
        Field child = type.getChildren().get(i);
        List<Object> fields =
            map(stored, struct -> struct == null ? null : field(struct, child.getName()));
        fill(vector.getChildrenFromFields().get(i), child, fields, junk);
      }
    } else if (vector instanceof ListVector lists) {
      List<Object> elements = new ArrayList<>();
      buffers.add(join(hidden(type, junk), stored, Lists::list, elements));
      fill(lists.getDataVector(), Types.element(type), elements, junk);
    } else if (vector instanceof BitVector) {
      buffers.add(bits(size, index -> Objects.equals(stored.get(index), true)));
    } else if (vector instanceof BaseFixedWidthVector fixed) {
      buffers.add(numbers(stored, fixed.getTypeWidth()));
    } else {
      List<Object> bytes = new ArrayList<>();
      buffers.add(join(hidden(type, junk), stored, Vectors::bytes, bytes));
      buffers.add(numbers(bytes, 1));
    }
    List<ArrowBuf> loaded = new ArrayList<>();
    for (byte[] bytes : buffers) {
      ArrowBuf buffer = vector.getAllocator().buffer(bytes.length);
      buffer.setBytes(0, bytes);
      loaded.add(buffer);
    }
    vector.loadFieldBuffers(new ArrowFieldNode(size, Collections.frequency(values, null)), loaded);
    loaded.forEach(ArrowBuf::close);
  }

  private static Object hidden(Field type, Generator junk) {
    return junk == null || junk.oneIn(3) ? null : junk.present(type);
  }

  /** Adds the parts of {@code lead} and of all values to {@code joined}, and returns offsets. */
  private static byte[] join(
      Object lead, List<Object> values, Function<Object, List<Object>> parts, List<Object> joined) {
    List<Object> offsets = new ArrayList<>();
    // Arrow lets a vector without entries have no offsets at all.
    for (int index = -1; index < values.size() && !values.isEmpty(); index++) {
      Object value = index < 0 ? lead : values.get(index);
      joined.addAll(value == null ? List.of() : parts.apply(value));
      offsets.add((long) joined.size());
    }
    return numbers(offsets, Integer.BYTES);
  }

  private static List<Object> bytes(Object value) {
    byte[] bytes =
        value instanceof Binary binary
            ? HexFormat.of().parseHex(binary.hex())
            : ((String) value).getBytes(StandardCharsets.UTF_8);
    return tabulate(bytes.length, index -> (long) bytes[index]);
  }

  private static byte[] bits(int size, IntPredicate isSet) {
    BitSet bits = new BitSet();
    IntStream.range(0, size).filter(isSet).forEach(bits::set);
    return Arrays.copyOf(bits.toByteArray(), (size + 7) / 8);
  }

  private static byte[] numbers(List<Object> values, int width) {
    byte[] bytes = new byte[values.size() * width];
    for (int index = 0; index < values.size(); index++) {
      Object value = values.get(index);
      for (int place = 0; place < width && value != null; place++) {
        bytes[index * width + place] = byteOf(value, place);
      }
    }
    return bytes;
  }

  private static byte byteOf(Object number, int place) {
    if (number instanceof BigDecimal decimal) {
      return decimal.unscaledValue().shiftRight(8 * place).byteValue();
    } else if (number instanceof Float single) {
      return (byte) (Float.floatToRawIntBits(single) >> (8 * place));
    }
    long bits = number instanceof Double real ? Double.doubleToRawLongBits(real) : (Long) number;
    return (byte) (bits >> (8 * place));
  }
}
