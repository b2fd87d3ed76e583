package io.sparkragged.kernels.testing;

import static io.sparkragged.kernels.testing.Types.BINARY;
import static io.sparkragged.kernels.testing.Types.BOOLEAN;
import static io.sparkragged.kernels.testing.Types.BYTE;
import static io.sparkragged.kernels.testing.Types.DECIMAL;
import static io.sparkragged.kernels.testing.Types.DOUBLE;
import static io.sparkragged.kernels.testing.Types.FLOAT;
import static io.sparkragged.kernels.testing.Types.INT;
import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.NULL;
import static io.sparkragged.kernels.testing.Types.SHORT;
import static io.sparkragged.kernels.testing.Types.STRING;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Seeded random types, and values in the form that {@link Vectors} describes. */
public final class Generator {
  private final Random random;

  public Generator(long seed) {
    // Neighbouring seeds would otherwise begin with nearly the same number.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  /** Returns a number from {@code lowest} to {@code highest}, both included. */
  public int between(int lowest, int highest) {
    return lowest + random.nextInt(highest - lowest + 1);
  }

  public boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  @SafeVarargs
  public final <T> T oneOf(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  public Field integerType() {
    return oneOf(BYTE, SHORT, INT, LONG);
  }

  public Field numberType() {
    return oneIn(2) ? integerType() : oneOf(FLOAT, DOUBLE);
  }

  public Field anyType() {
    return anyType(2);
  }

  /** Returns a size that is mostly small, sometimes past a 64-bit word, and fits into a byte. */
  public int size() {
    return oneIn(8) ? between(60, 127) : between(0, 5);
  }

  public List<Object> listOf(int size, Supplier<Object> element) {
    return Lists.tabulate(size, position -> element.get());
  }

  /** Returns any value of a type, with NULLs at every level. */
  public Object value(Field type) {
    return type.isNullable() && oneIn(7) ? null : present(type);
  }

  /** Returns a list of any values, which in some lists are never NULL. */
  public List<Object> values(int size, Field type) {
    boolean hasNulls = oneIn(2);
    return listOf(size, () -> hasNulls ? value(type) : present(type));
  }

  /** Returns a length or an index up to {@code highest}, or now and then one that may be bad. */
  public Object index(int highest) {
    return oneIn(12)
        ? oneOf(null, -1L, Math.min(127, highest + 1L))
        : (Object) (long) between(0, Math.max(0, highest));
  }

  /** Returns lengths or indices up to {@code highest}; now and then the list may be bad. */
  public List<Object> indices(int count, int highest) {
    List<Object> indices = listOf(count, () -> (long) between(0, Math.max(0, highest)));
    if (count > 0 && oneIn(8)) {
      indices.set(between(0, count - 1), oneOf(null, -1L, Math.min(127, highest + 1L)));
    }
    return indices;
  }

  /** Returns times that often tie; now and then one is NULL or out of order. */
  public List<Object> times(int count) {
    List<Object> times = listOf(count, () -> (long) between(-9, 9));
    times.sort(Comparator.comparing(Long.class::cast));
    if (count > 0 && oneIn(10)) {
      times.set(between(0, count - 1), oneOf(null, -5L));
    }
    return times;
  }

  /** Returns {@code size}, or now and then a size that is off by one. */
  public int about(int size) {
    return oneIn(15) ? Math.max(0, size + oneOf(-1, 1)) : size;
  }

  public List<Integer> shape(int rank) {
    return IntStream.range(0, rank).mapToObj(axis -> oneIn(8) ? 0 : between(1, 3)).toList();
  }

  /** Returns rectangular nested lists. */
  public Object tensor(List<Integer> shape, Supplier<Object> cell) {
    return shape.isEmpty()
        ? cell.get()
        : listOf(shape.get(0), () -> tensor(shape.subList(1, shape.size()), cell));
  }

  /** Returns numbers or slices to add: some are NULL, and now and then one has any shape. */
  public List<Object> slices(int count, int rank, Field number) {
    return slices(count, shape(rank), number);
  }

  public List<Object> slices(int count, List<Integer> shape, Field number) {
    boolean hasNulls = oneIn(2);
    List<Object> slices =
        listOf(count, () -> hasNulls && oneIn(4) ? null : tensor(shape, () -> present(number)));
    if (count > 0 && oneIn(8)) {
      slices.set(between(0, count - 1), value(Types.lists(shape.size(), number)));
    }
    return slices;
  }

  /** Returns a value that is not NULL itself, unless its type has no other. */
  public Object present(Field field) {
    ArrowType type = field.getType();
    return switch (type.getTypeID()) {
      case Null -> null;
      case Bool -> random.nextBoolean();
      case Int -> integer(((ArrowType.Int) type).getBitWidth());
      case FloatingPoint ->
          type.equals(FLOAT.getType()) ? (Object) (float) real() : (Object) real();
      case Utf8 -> text();
      case Binary ->
          new Vectors.Binary(HexFormat.of().formatHex(text().getBytes(StandardCharsets.UTF_16LE)));
      case Decimal ->
          new BigDecimal(new BigInteger(100, random).subtract(BigInteger.ONE.shiftLeft(99)), 2);
      case List, Map -> {
        Field element = Types.element(field);
        boolean isLong = element.getChildren().isEmpty() && oneIn(40);
        yield values(isLong ? between(60, 70) : between(0, 3), element);
      }
      case Struct -> {
        Map<String, Object> struct = new LinkedHashMap<>();
        field.getChildren().forEach(child -> struct.put(child.getName(), value(child)));
        yield struct;
      }
      default -> throw new IllegalArgumentException("no values of " + type);
    };
  }

  private Field anyType(int depth) {
    if (depth == 0 || oneIn(2)) {
      return oneOf(BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, BOOLEAN, STRING, BINARY, DECIMAL, NULL);
    }
    return switch (between(0, 2)) {
      case 0 -> Types.list(anyType(depth - 1));
      case 1 -> Types.map(oneOf(INT, STRING), anyType(depth - 1));
      default -> Types.struct(List.of("a", "b"), anyType(depth - 1), anyType(depth - 1));
    };
  }

  /** Most 64-bit values are kept short, so that only some of their sums overflow. */
  private long integer(int bits) {
    return random.nextLong() >> (bits == 64 && !oneIn(10) ? 20 : 64 - bits);
  }

  private double real() {
    return oneIn(50) ? oneOf(Double.NaN, Double.POSITIVE_INFINITY, -0.0) : random.nextGaussian();
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int left = between(0, oneIn(5) ? 40 : 5); left > 0; left--) {
      text.append(oneIn(10) ? 'é' : (char) between('a', 'z'));
    }
    return text.toString();
  }
}
