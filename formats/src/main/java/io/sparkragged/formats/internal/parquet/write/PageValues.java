package io.sparkragged.formats.internal.parquet.write;

import static java.util.Objects.requireNonNull;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A page's values other than NULL. They are only gathered as rows come; bounds and dictionary ids
 * are worked out when the page ends, each in one tight loop.
 */
abstract class PageValues {
  /** The values, in Parquet's plain encoding unless {@link #encodePlain} is overridden. */
  final ByteBuilder plain = new ByteBuilder();

  /** The other types are left to Spark. */
  static boolean supports(DataType type) {
    return type instanceof BooleanType
        || type instanceof StringType
        || type instanceof BinaryType
        || type instanceof DateType
        || type instanceof TimestampType
        || NumberValues.ofNumbers(type) != null;
  }

  static PageValues of(DataType type, PrimitiveType stored) {
    if (type instanceof BooleanType) {
      return new BooleanValues();
    } else if (type instanceof StringType || type instanceof BinaryType) {
      return new BinaryValues(type instanceof StringType);
    } else if (type instanceof DateType) {
      return new TimeValues.Dates();
    } else if (type instanceof TimestampType) {
      return TimeValues.ofTimestamps(stored);
    }
    return requireNonNull(NumberValues.ofNumbers(type));
  }

  abstract int count();

  abstract void add(SpecializedGetters source, int index);

  /** Adds the element at {@code first + i} for each bit {@code i} that is set. */
  abstract void addSelected(UnsafeArrayData list, int first, long selected);

  /** Adds the field whose slot lies {@code slot} bytes into each of some unsafe rows. */
  abstract void addFields(@Nullable Object base, long[] rows, int count, int slot);

  /** Called once when the page ends, before its values are looked at. */
  void finish() {}

  /** Adds the minimum and maximum to the statistics. The page must have a value. */
  abstract void addBoundsTo(Statistics<?> statistics);

  /** Returns null if these values never gain from a dictionary. */
  abstract @Nullable Dictionary newDictionary(int maxBytes);

  /** Encodes {@link #plain}, or a dictionary's entries. After this they can only be cleared. */
  ByteBuilder encodePlain(ByteBuilder held) {
    return held;
  }

  void clear() {
    plain.clear();
  }

  /** Where a list's elements start, for {@link Platform}. */
  static long elementsOffset(UnsafeArrayData list) {
    return list.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(list.numElements());
  }
}
