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
import io.sparkragged.kernels.internal.memory.Memory;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import net.openhft.hashing.LongHashFunction;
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
  private static final long BYTE_ARRAY_OFFSET = Memory.arrayOffset(byte[].class);

  private static final LongHashFunction HASH = LongHashFunction.farmNa();
  private static final int MAX_TEXT_BYTES = Integer.MAX_VALUE - 8;

  private final boolean holdsStrings;

  /** The integers, or the {@link #keyOf} each string. */
  private final LongIndex index;

  /** The strings' UTF-8, end to end, and where each one starts. */
  private final byte[] text;

  private final int[] offsets;

  private ValueIds(boolean holdsStrings, int count, int textBytes) {
    this.holdsStrings = holdsStrings;
    index = new LongIndex(count);
    text = new byte[textBytes];
    offsets = new int[holdsStrings ? count + 1 : 0];
  }

  /** Numbers strings, which are then compared by their bytes. */
  public static ValueIds ofStrings(List<String> values) {
    long textBytes = values.stream().mapToLong(value -> value.getBytes(UTF_8).length).sum();
    if (textBytes > MAX_TEXT_BYTES) {
      throw new IllegalArgumentException(
          "a vocabulary can hold " + MAX_TEXT_BYTES + " bytes of text, not " + textBytes);
    }
    ValueIds ids = new ValueIds(true, values.size(), (int) textBytes);
    values.forEach(value -> ids.add(value.getBytes(UTF_8)));
    return ids;
  }

  /** Numbers integers, which are then found in vectors of any width. */
  public static ValueIds ofIntegers(List<Long> values) {
    ValueIds ids = new ValueIds(false, values.size(), 0);
    values.forEach(ids::addKey);
    return ids;
  }

  /** Returns the number of ids, the reserved ones included. */
  public int size() {
    return FIRST + index.size();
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
            long key = holdsStrings ? keyOf(bytes(leaves, value)) : leaves.integer(value);
            int number = index.find(key);
            found.set(next++, number == LongIndex.ABSENT ? UNKNOWN : FIRST + number);
          }
        });
  }

  /** Gives each id's string or 64-bit integer, and NULL for a reserved id. Any other id is bad. */
  public FieldVector decode(FieldVector encoded, Batch batch) {
    int depth = new Column(encoded).depth();
    Column rows = Column.ofIntegers(encoded, depth, "ids");
    Column leaves = rows.descend(depth);
    BytesBuilder texts = new BytesBuilder(batch, text);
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
              texts.append(offsets[(int) id - FIRST], offsets[(int) id - FIRST + 1]);
            } else {
              numbers.append(index.key((int) id - FIRST));
            }
          }
        });
  }

  private static FieldVector translate(
      Batch batch, Column rows, Builder results, ElementWise.Mapping mapping) {
    ElementWise result = new ElementWise(batch, rows.depth(), results, mapping);
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }

  private void add(byte[] string) {
    int start = offsets[index.size()];
    addKey(keyOf(string));
    System.arraycopy(string, 0, text, start, string.length);
    offsets[index.size()] = start + string.length;
  }

  private void addKey(long key) {
    int id = size();
    int earlier = FIRST + index.add(key);
    if (earlier != id) {
      throw new IllegalArgumentException("the ids " + earlier + " and " + id + " have one value");
    }
  }

  /** Returns the first key from the string's 32-bit hash on that no other string has taken. */
  private long keyOf(byte[] string) {
    for (long key = (int) HASH.hashBytes(string); ; key++) {
      int number = index.find(key);
      if (number == LongIndex.ABSENT
          || Arrays.equals(text, offsets[number], offsets[number + 1], string, 0, string.length)) {
        return key;
      }
    }
  }

  private static byte[] bytes(Column strings, int entry) {
    byte[] bytes = new byte[strings.length(entry)];
    Memory.copy(
        null, strings.dataAddress() + strings.start(entry), bytes, BYTE_ARRAY_OFFSET, bytes.length);
    return bytes;
  }
}
