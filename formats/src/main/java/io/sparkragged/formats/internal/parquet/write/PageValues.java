package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.column.statistics.Statistics;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * A page's values other than NULL. They are only gathered as rows come; bounds and dictionary ids
 * are worked out when the page ends, each in one tight loop.
 */
abstract class PageValues {
  /** The values, in Parquet's plain encoding unless {@link #encodePlain} is overridden. */
  final ByteBuilder plain = new ByteBuilder();

  /** Returns null for a type that is left to Spark. */
  static @Nullable PageValues of(DataType type) {
    if (type instanceof BooleanType) {
      return new BooleanValues();
    }
    if (type instanceof StringType || type instanceof BinaryType) {
      return new BinaryValues(type instanceof StringType);
    }
    return NumberValues.ofNumbers(type);
  }

  abstract int count();

  abstract void add(SpecializedGetters source, int index);

  /** Adds the element at {@code first + i} for each bit {@code i} that is set. */
  abstract void addSelected(UnsafeArrayData list, int first, long selected);

  /** Adds the minimum and maximum to the statistics. The page must have a value. */
  abstract void addBoundsTo(Statistics<?> statistics);

  /** Returns null if these values never gain from a dictionary. */
  abstract @Nullable Dictionary newDictionary(int maxBytes);

  /** Returns the values in the plain encoding. After this they can only be cleared. */
  ByteBuilder encodePlain() {
    return plain;
  }

  void clear() {
    plain.clear();
  }

  /** Where a list's elements start, for {@link Platform}. */
  static long elementsOffset(UnsafeArrayData list) {
    return list.getBaseOffset() + UnsafeArrayData.calculateHeaderPortionInBytes(list.numElements());
  }
}
