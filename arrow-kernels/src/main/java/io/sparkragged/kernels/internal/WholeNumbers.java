package io.sparkragged.kernels.internal;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.build.StructBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntToLongFunction;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Reads floats, doubles and decimals as the integers that they stand for.
 *
 * <pre>
 * [17850.0, NULL, -0.0]   gives [17850, NULL, 0]
 * </pre>
 *
 * <p>From 2^24 on, several integers round to one float, and from 2^53 on to one double. Such a
 * number is refused like a fraction, since it may have been another id before it was stored.
 */
public final class WholeNumbers {
  public static final long FLOAT_BOUND = 1L << 24;
  public static final long DOUBLE_BOUND = 1L << 53;

  private WholeNumbers() {}

  /** The builder of a column, and what appends a row to it, whether NULL or not. */
  private record Part(Builder output, IntConsumer appendRow) {}

  /**
   * Converts numbers inside any number of lists.
   *
   * @param fields for structs of lists, the positions of the fields to convert; else empty
   * @param boxed whether each result has a struct around it, which tells NULL from a bad row
   */
  public static FieldVector convert(
      String name, FieldVector vector, List<Integer> fields, boolean boxed, Batch batch) {
    Column rows = new Column(vector);
    Part part = fields.isEmpty() ? integers(name, rows, batch) : structs(name, rows, fields, batch);
    return boxed
        ? batch.buildStructs(
            new StructBuilder(batch, List.of("value"), part.output), row -> false, part.appendRow)
        : batch.build(part.output, rows::isNull, part.appendRow);
  }

  /** Converts one number, or throws {@link BadRow}. */
  public static long exact(String name, Number number) {
    if (number instanceof Long || number instanceof Integer) {
      return number.longValue();
    } else if (number instanceof Float || number instanceof Double) {
      return exact(name, number.doubleValue(), number instanceof Float);
    }
    BigInteger whole =
        whole(
            name,
            number instanceof BigDecimal decimal ? decimal : new BigDecimal(number.toString()));
    if (whole.bitLength() >= Long.SIZE) {
      throw new BadRow(
          "%s holds %s, which does not fit into bigint; cast ids that large to strings"
              .formatted(name, whole));
    }
    return whole.longValue();
  }

  /** Converts a decimal of any size, or throws {@link BadRow}. */
  public static BigInteger whole(String name, BigDecimal number) {
    try {
      return number.toBigIntegerExact();
    } catch (ArithmeticException fraction) {
      throw notWhole(name, number.stripTrailingZeros().toPlainString());
    }
  }

  private static long exact(String name, double number, boolean isFloat) {
    long bound = isFloat ? FLOAT_BOUND : DOUBLE_BOUND;
    long whole = (long) number;
    if ((double) whole == number && -bound < whole && whole < bound) {
      return whole;
    }
    String text = isFloat ? Float.toString((float) number) : Double.toString(number);
    if (!Double.isFinite(number) || number != Math.rint(number)) {
      throw notWhole(name, text);
    }
    throw new BadRow(
        "%s holds %s, but a %s of %s or more may have lost digits; store such numbers as integers"
            .formatted(name, text, isFloat ? "float" : "double", isFloat ? "2^24" : "2^53"));
  }

  private static BadRow notWhole(String name, String number) {
    return new BadRow(name + " holds " + number + ", which is not an integer");
  }

  private static Part integers(String name, Column rows, Batch batch) {
    Column numbers = rows.descend(rows.depth());
    boolean isFloat = numbers.width() == Float.BYTES;
    IntToLongFunction read =
        numbers.holdsDecimals()
            ? index -> exact(name, numbers.decimal(index))
            : index -> exact(name, numbers.number(index), isFloat);
    LongBuilder integers = new LongBuilder(batch);
    ElementWise result =
        new ElementWise(
            batch,
            rows.depth(),
            integers,
            (row, from, to) -> {
              int next = integers.extend(to - from);
              for (int index = from; index < to; index++) {
                integers.set(next++, read.applyAsLong(index));
              }
            });
    return new Part(result.output(), row -> result.appendRow(rows, row));
  }

  private static Part structs(String name, Column rows, List<Integer> fields, Batch batch) {
    List<String> names = rows.field().getChildren().stream().map(Field::getName).toList();
    Part[] parts = new Part[names.size()];
    Arrays.setAll(
        parts,
        i ->
            fields.contains(i)
                ? integers(name + "." + names.get(i), rows.child(i), batch)
                : copies(rows.child(i), batch));
    StructBuilder structs =
        new StructBuilder(
            batch, names, Arrays.stream(parts).map(Part::output).toArray(Builder[]::new));
    return unlessNull(
        rows,
        structs,
        row -> {
          for (Part part : parts) {
            part.appendRow.accept(row);
          }
          structs.endStruct();
        });
  }

  private static Part copies(Column lists, Batch batch) {
    CopyBuilder entries = new CopyBuilder(batch, lists.elements());
    ListBuilder copies = new ListBuilder(batch, entries);
    return unlessNull(
        lists,
        copies,
        row -> {
          entries.append(lists.start(row), lists.end(row));
          copies.endList();
        });
  }

  private static Part unlessNull(Column rows, Builder output, IntConsumer appendRow) {
    return new Part(
        output,
        row -> {
          if (rows.isNull(row)) {
            output.appendNull();
          } else {
            appendRow.accept(row);
          }
        });
  }
}
