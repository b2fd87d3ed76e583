package io.sparkragged.kernels.internal.vocabulary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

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

  private final boolean holdsStrings;
  private final byte[][] strings;
  private final long[] integers;

  /** Made anew in each JVM, as it is several times the size of the values. */
  private transient @Nullable Map<Object, Integer> ids;

  private ValueIds(boolean holdsStrings, byte[][] strings, long[] integers) {
    this.holdsStrings = holdsStrings;
    this.strings = strings;
    this.integers = integers;
    ids = index();
  }

  /** Numbers strings, which are then compared by their bytes. */
  public static ValueIds ofStrings(List<String> values) {
    return new ValueIds(
        true,
        values.stream().map(value -> value.getBytes(UTF_8)).toArray(byte[][]::new),
        new long[0]);
  }

  /** Numbers integers, which are then found in vectors of any width. */
  public static ValueIds ofIntegers(List<Long> values) {
    return new ValueIds(false, new byte[0][], values.stream().mapToLong(Long::longValue).toArray());
  }

  /** Returns the number of ids, the reserved ones included. */
  public int size() {
    return FIRST + strings.length + integers.length;
  }

  /** Gives each value's id as a 64-bit integer. */
  public FieldVector encode(FieldVector values, Batch batch) {
    Column rows = new Column(values);
    Column leaves = rows.descend(rows.depth());
    if (holdsStrings ? leaves.layout() != Layout.VARIABLE_WIDTH : !leaves.holdsIntegers()) {
      throw new IllegalArgumentException(
          "values must be " + (holdsStrings ? "strings" : "integers") + ", not " + rows.field());
    }
    Map<Object, Integer> known = ids();
    LongBuilder found = new LongBuilder(batch);
    return translate(
        batch,
        rows,
        found,
        (row, from, to) -> {
          int next = found.extend(to - from);
          for (int value = from; value < to; value++) {
            Object key =
                holdsStrings ? key(bytes(leaves, value)) : Long.valueOf(leaves.integer(value));
            found.set(next++, known.getOrDefault(key, UNKNOWN));
          }
        });
  }

  /** Gives each id's string or 64-bit integer, and NULL for a reserved id. Any other id is bad. */
  public FieldVector decode(FieldVector encoded, Batch batch) {
    int depth = new Column(encoded).depth();
    Column rows = Column.ofIntegers(encoded, depth, "ids");
    Column leaves = rows.descend(depth);
    BytesBuilder texts = new BytesBuilder(batch);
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
              texts.append(strings[(int) id - FIRST]);
            } else {
              numbers.append(integers[(int) id - FIRST]);
            }
          }
        });
  }

  private static FieldVector translate(
      Batch batch, Column rows, Builder results, ElementWise.Mapping mapping) {
    ElementWise result = new ElementWise(batch, rows.depth(), results, mapping);
    return batch.build(result.output(), rows::isNull, row -> result.appendRow(rows, row));
  }

  private synchronized Map<Object, Integer> ids() {
    if (ids == null) {
      ids = index();
    }
    return ids;
  }

  private Map<Object, Integer> index() {
    Map<Object, Integer> index = new HashMap<>();
    for (int id = FIRST; id < size(); id++) {
      Object key = holdsStrings ? key(strings[id - FIRST]) : Long.valueOf(integers[id - FIRST]);
      Integer earlier = index.put(key, id);
      if (earlier != null) {
        throw new IllegalArgumentException("the ids " + earlier + " and " + id + " have one value");
      }
    }
    return index;
  }

  /** One character for each byte needs no decoding, and keeps invalid UTF-8 apart. */
  private static String key(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }

  private static byte[] bytes(Column strings, int entry) {
    byte[] bytes = new byte[strings.length(entry)];
    Memory.copy(
        null, strings.dataAddress() + strings.start(entry), bytes, BYTE_ARRAY_OFFSET, bytes.length);
    return bytes;
  }
}
