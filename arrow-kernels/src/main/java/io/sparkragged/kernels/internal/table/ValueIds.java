package io.sparkragged.kernels.internal.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Builder;
import io.sparkragged.kernels.internal.build.BytesBuilder;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.io.Serializable;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;

/**
 * Numbers some distinct strings or integers, and translates between them and their ids inside any
 * number of lists. NULL stays NULL. An instance is immutable, and threads may share it.
 *
 * <pre>
 * values [a, b]   encode [b, z, a]   gives [3, 1, 2]
 * </pre>
 */
public final class ValueIds implements Serializable {
  /** The id that no value gets, so that lists of ids can be padded with it. */
  public static final int PADDING = 0;

  /** The id of every value that was not given. */
  public static final int UNKNOWN = 1;

  /** The id of the first value. */
  public static final int FIRST = 2;

  private static final long serialVersionUID = 1L;

  private final boolean holdsStrings;

  /** One of these holds the values, and the other is empty. */
  private final LongIndex integers;

  private final TextIndex strings;

  private ValueIds(boolean holdsStrings, int values, int textBytes) {
    this.holdsStrings = holdsStrings;
    integers = new LongIndex(holdsStrings ? 0 : values);
    strings = holdsStrings ? new TextIndex(values, textBytes) : new TextIndex();
  }

  /** Takes the values one by one, so that they are never all objects at once. */
  public static final class Numbering {
    private final ValueIds ids;

    public Numbering(boolean ofStrings) {
      ids = new ValueIds(ofStrings, 0, 0);
    }

    /** Starts with some values, and makes room for more, which saves the copies of growing. */
    public Numbering(ValueIds first, int moreValues, int moreBytes) {
      int values = first.size() - FIRST + moreValues;
      TextIndex texts = first.strings;
      ids = new ValueIds(first.holdsStrings, values, texts.start(texts.size()) + moreBytes);
      for (int number = 0; number < texts.size(); number++) {
        ids.strings.add(texts.text(), texts.start(number), texts.start(number + 1));
      }
      for (int number = 0; number < first.integers.size(); number++) {
        ids.integers.add(first.integers.key(number));
      }
    }

    /** Adds a string, which is then compared by its bytes. */
    public void add(byte[] string) {
      requireNew(size(), ids.strings.add(string, 0, string.length));
    }

    /** Adds an integer, which is then found in vectors of any width. */
    public void add(long integer) {
      requireNew(size(), ids.integers.add(integer));
    }

    /** Returns the id of the next value. */
    public int size() {
      return ids.size();
    }

    /** Nothing may be added after this. */
    public ValueIds finish() {
      ids.strings.trim();
      return ids;
    }

    private static void requireNew(int id, int number) {
      if (FIRST + number != id) {
        throw new IllegalArgumentException(
            "the ids " + (FIRST + number) + " and " + id + " have one value");
      }
    }
  }

  /** Returns the number of ids, the reserved ones included. */
  public int size() {
    return FIRST + integers.size() + strings.size();
  }

  /** Returns the bytes of all values, of which an integer has 8. */
  public long valueBytes() {
    return (long) Long.BYTES * integers.size() + strings.start(strings.size());
  }

  /** Returns the id of a string, or {@link #UNKNOWN}. */
  public int idOf(byte[] string) {
    return idOfNumber(strings.find(string));
  }

  /** Returns the id of an integer, or {@link #UNKNOWN}. */
  public int idOf(long integer) {
    return idOfNumber(integers.find(integer));
  }

  /** Returns the id of the value that a reader stands at, or {@link #UNKNOWN}. */
  int idOf(CountBlock value) {
    return holdsStrings
        ? idOfNumber(strings.find(value.bytes, value.from, value.to))
        : idOf(value.integer());
  }

  /** Returns a read-only view of the {@code String} or {@code Long} values. */
  public List<Object> values() {
    return new AbstractList<>() {
      @Override
      public Object get(int number) {
        Objects.checkIndex(number, size());
        if (!holdsStrings) {
          return integers.key(number);
        }
        int start = strings.start(number);
        return new String(strings.text(), start, strings.start(number + 1) - start, UTF_8);
      }

      @Override
      public int size() {
        return ValueIds.this.size() - FIRST;
      }
    };
  }

  /** Gives each value's id as a 64-bit integer. */
  public FieldVector encode(FieldVector values, Batch batch) {
    Column rows = new Column(values);
    Column leaves = rows.descend(rows.depth());
    if (holdsStrings ? leaves.layout() != Layout.VARIABLE_WIDTH : !leaves.holdsIntegers()) {
      throw new IllegalArgumentException(
          "values must be " + (holdsStrings ? "strings" : "integers") + ", not " + rows.field());
    }

    LongBuilder found = new LongBuilder(batch);
    return translate(
        batch,
        rows,
        found,
        (row, from, to) -> {
          int next = found.extend(to - from);
          for (int value = from; value < to; value++) {
            found.set(
                next++,
                holdsStrings
                    ? idOf(TextIndex.bytesOf(leaves, value))
                    : idOf(leaves.integer(value)));
          }
        });
  }

  /** Gives each id's string or 64-bit integer, and NULL for a reserved id. Any other id is bad. */
  public FieldVector decode(FieldVector encoded, Batch batch) {
    int depth = new Column(encoded).depth();
    Column rows = Column.ofIntegers(encoded, depth, "ids");
    Column leaves = rows.descend(depth);
    BytesBuilder texts = new BytesBuilder(batch, strings.text());
    LongBuilder numbers = new LongBuilder(batch);
    Builder values = holdsStrings ? texts : numbers;
    return translate(
        batch,
        rows,
        values,
        (row, from, to) -> {
          batch.checkElements(to - from);
          for (int entry = from; entry < to; entry++) {
            long id = leaves.integer(entry);
            if (id < 0 || id >= size()) {
              throw Checks.outOfRange("an id", id, "the size of the vocabulary", size());
            } else if (id < FIRST) {
              values.appendNull();
            } else if (holdsStrings) {
              texts.append(strings.start((int) id - FIRST), strings.start((int) id - FIRST + 1));
            } else {
              numbers.append(integers.key((int) id - FIRST));
            }
          }
        });
  }

  private static int idOfNumber(int number) {
    return number == LongIndex.ABSENT ? UNKNOWN : FIRST + number;
  }

  private static FieldVector translate(
      Batch batch, Column rows, Builder results, ElementWise.Mapping mapping) {
    ElementWise result = new ElementWise(batch, rows.depth(), results, mapping);
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }
}
