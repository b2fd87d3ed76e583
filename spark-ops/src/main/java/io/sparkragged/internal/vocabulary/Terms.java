package io.sparkragged.internal.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.kernels.internal.WholeNumbers;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.kernels.internal.table.WeightedIds;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The values of a vocabulary in the order of their ids, and how often each was counted. */
public final class Terms {
  private final DataType type;
  private final ValueIds ids;
  private final long[] counts;
  private final int reserved;

  Terms(DataType type, ValueIds ids, long[] counts, int reserved) {
    this.type = type;
    this.ids = ids;
    this.counts = counts;
    this.reserved = reserved;
  }

  /** Numbers values of the user's, with counts of 0. No values count as strings. */
  public static Terms of(Checks checks, List<?> values, boolean areReserved) {
    boolean ofStrings = values.isEmpty() || values.get(0) instanceof String;
    ValueIds.Numbering numbering = new ValueIds.Numbering(ofStrings);
    for (Object value : values) {
      requireKind(checks, ofStrings, value);
      if (value instanceof String text && !new String(text.getBytes(UTF_8), UTF_8).equals(text)) {
        throw checks.refusal("the value '" + text + "' is not valid Unicode");
      }
      long integer = ofStrings ? 0 : integer(checks, value);
      try {
        if (value instanceof String text) {
          numbering.add(text.getBytes(UTF_8));
        } else {
          numbering.add(integer);
        }
      } catch (IllegalArgumentException repeated) {
        throw checks.refusal("cannot number '" + value + "': " + repeated.getMessage());
      }
    }
    return new Terms(
        ofStrings ? DataTypes.StringType : DataTypes.LongType,
        numbering.finish(),
        new long[values.size()],
        areReserved ? values.size() : 0);
  }

  static Terms empty(DataType type) {
    return new Terms(
        type, new ValueIds.Numbering(type instanceof StringType).finish(), new long[0], 0);
  }

  /** Returns the type of a vocabulary for a column of this type, if there can be one. */
  public static Optional<DataType> typeOf(DataType column) {
    DataType leaf = Types.leaf(column);
    if (leaf instanceof StringType) {
      return Optional.of(DataTypes.StringType);
    }
    return leaf instanceof NumericType ? Optional.of(DataTypes.LongType) : Optional.empty();
  }

  /** Returns {@code string} for {@code String} values, or {@code bigint} for {@code Long} ones. */
  public DataType type() {
    return type;
  }

  public ValueIds ids() {
    return ids;
  }

  /** Returns how many of the first values are reserved words. */
  public int reserved() {
    return reserved;
  }

  public List<Object> values() {
    return ids.values();
  }

  /** Returns a read-only view of the values' counts. */
  public List<Long> counts() {
    return new AbstractList<>() {
      @Override
      public Long get(int number) {
        return counts[number];
      }

      @Override
      public int size() {
        return counts.length;
      }
    };
  }

  /** Returns a copy of the counts, with zeros for more values. */
  long[] countsWithRoom(int moreValues) {
    return Arrays.copyOf(counts, counts.length + moreValues);
  }

  public int idOf(Checks checks, Object value) {
    requireKind(checks, type instanceof StringType, value);
    return value instanceof String text
        ? ids.idOf(text.getBytes(UTF_8))
        : ids.idOf(integer(checks, value));
  }

  /** Weighs the values that are not reserved by a power of their counts. */
  public WeightedIds weighted(double power) {
    return new WeightedIds(
        ValueIds.FIRST + reserved, ids.size(), id -> counts[id - ValueIds.FIRST], power);
  }

  private static long integer(Checks checks, Object number) {
    try {
      return WholeNumbers.exact("a value", (Number) number);
    } catch (BadRow notWhole) {
      throw checks.refusal(notWhole.reason());
    }
  }

  private static void requireKind(Checks checks, boolean ofStrings, @Nullable Object value) {
    if (ofStrings ? !(value instanceof String) : !(value instanceof Number)) {
      throw checks.refusal(
          "a vocabulary's values must be all strings or all integers, but '%s'%s is not %s"
              .formatted(
                  value,
                  value == null ? "" : ", of the class " + value.getClass().getSimpleName() + ",",
                  ofStrings ? "a string" : "an integer"));
    }
  }
}
