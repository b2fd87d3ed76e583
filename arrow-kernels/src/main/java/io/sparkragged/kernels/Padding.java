package io.sparkragged.kernels;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.BooleanBuilder;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Equality;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.ListVector;

/** Brings lists to a length, and back. */
public final class Padding {
  private Padding() {}

  /**
   * Cuts or pads each list to exactly {@code length} entries. A NULL list counts as empty, and a
   * NULL {@code pad} is the entry to pad with.
   *
   * <pre>
   * values [a, b]        length 4        pad x   LEFT    gives [x, x, a, b]
   * values [[a, b, c]]   length [2, 2]   pad x   RIGHT   gives [[a, b], [x, x]]
   * </pre>
   *
   * @param length integers, or lists with one for each axis by which {@code values} is nested
   *     deeper than {@code pad}
   */
  public static ListVector pad(
      ListVector values,
      FieldVector length,
      FieldVector pad,
      Side side,
      Keep keep,
      KernelContext context) {
    Batch batch = context.batch(values, length, pad);
    Column rows = new Column(values);
    Column pads = new Column(pad);
    boolean isList = length instanceof ListVector;
    Column lengths = Column.ofIntegers(length, isList ? 1 : 0, "length");
    int axes = isList ? Math.max(1, rows.depth() - pads.depth()) : 1;
    Padder padder = new Padder(batch, rows, axes, pads, side, keep);
    return (ListVector)
        batch.build(
            padder.output(),
            lengths::isNull,
            row -> {
              if (isList) {
                Checks.sameCount("length", lengths.length(row), "the padded shape", axes);
                Checks.sumOfLengths("length", lengths, row);
                padder.appendRow(row, lengths.elements(), lengths.start(row));
              } else {
                Checks.notNegative("length", lengths.integer(row));
                padder.appendRow(row, lengths, row);
              }
            });
  }

  /**
   * Cuts each list to at most {@code length} entries.
   *
   * <pre>
   * values [a, b, c]   length 2   LAST   gives [b, c]
   * </pre>
   */
  public static ListVector truncate(
      ListVector values, FieldVector length, Keep keep, KernelContext context) {
    Batch batch = context.batch(values, length);
    Column rows = new Column(values);
    Column lengths = Column.ofIntegers(length, 0, "length");
    CopyBuilder entries = new CopyBuilder(batch, rows.elements());
    return batch.buildLists(
        new ListBuilder(batch, entries),
        row -> rows.isNull(row) || lengths.isNull(row),
        row -> {
          long most = Checks.notNegative("length", lengths.integer(row));
          int kept = (int) Math.min(most, rows.length(row));
          int from = keep == Keep.FIRST ? rows.start(row) : rows.end(row) - kept;
          entries.append(from, from + kept);
        });
  }

  /**
   * Marks the places of {@code count} real entries in a list padded to {@code length}. The count is
   * held to {@code [0, length]}, and NULL is 0.
   *
   * <pre>
   * count 1   length 3   RIGHT   gives [true, false, false]
   * </pre>
   */
  public static ListVector mask(
      FieldVector count, FieldVector length, Side side, KernelContext context) {
    Batch batch = context.batch(count, length);
    Column counts = Column.ofIntegers(count, 0, "count");
    Column lengths = Column.ofIntegers(length, 0, "length");
    BooleanBuilder flags = new BooleanBuilder(batch);
    return batch.buildLists(
        new ListBuilder(batch, flags),
        lengths::isNull,
        row -> {
          int places = batch.checkRoom(Checks.notNegative("length", lengths.integer(row)), 1);
          long real = counts.isNull(row) ? 0 : Math.max(0, Math.min(places, counts.integer(row)));
          boolean realFirst = side == Side.RIGHT;
          long leading = realFirst ? real : places - real;
          flags.appendRepeated(realFirst, leading);
          flags.appendRepeated(!realFirst, places - leading);
        });
  }

  /**
   * Removes the run of entries equal to {@code pad} at one end. At every depth NULL equals NULL,
   * NaN equals NaN and -0.0 equals 0.0. Strings are compared by their bytes, and maps entry by
   * entry.
   *
   * <pre>
   * values [x, a, x, x]   pad x   RIGHT   gives [x, a]
   * </pre>
   */
  public static ListVector strip(
      ListVector values, FieldVector pad, Side side, KernelContext context) {
    Batch batch = context.batch(values, pad);
    Column rows = new Column(values);
    Column pads = new Column(pad);
    CopyBuilder entries = new CopyBuilder(batch, rows.elements(), pads);
    Equality isPad = Equality.between(rows.elements(), pads);
    return batch.buildLists(
        new ListBuilder(batch, entries),
        rows::isNull,
        row -> {
          int from = rows.start(row);
          int to = rows.end(row);
          if (side == Side.LEFT) {
            while (from < to && isPad.test(from, row)) {
              from++;
            }
          } else {
            while (from < to && isPad.test(to - 1, row)) {
              to--;
            }
          }
          entries.append(from, to);
        });
  }
}
