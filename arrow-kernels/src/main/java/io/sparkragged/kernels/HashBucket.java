package io.sparkragged.kernels;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.WholeNumbers;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ElementWise;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import java.util.function.IntToLongFunction;
import net.openhft.hashing.LongHashFunction;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** TensorFlow's {@code to_hash_bucket_fast}. */
public final class HashBucket {
  /** FarmHash defines {@code Fingerprint64} as this variant, without a seed. */
  private static final LongHashFunction FINGERPRINT = LongHashFunction.farmNa();

  private static final int LONGEST_DECIMAL = String.valueOf(Long.MIN_VALUE).length();

  private HashBucket() {}

  /**
   * Gives the bucket of each string, binary value or integer, inside any number of lists. An
   * integer is hashed as its decimal text, and so is a decimal, which must be whole. NULL stays
   * NULL.
   *
   * <pre>
   * values [Hello, TensorFlow, 2.x]   bucketCount 3   gives [0, 2, 2]
   * </pre>
   */
  public static FieldVector buckets(
      FieldVector values, FieldVector bucketCount, KernelContext context) {
    return buckets(values, bucketCount, null, context);
  }

  /** Numbers the buckets from {@code offset}, or from 0 if that is null. */
  public static FieldVector buckets(
      FieldVector values,
      FieldVector bucketCount,
      @Nullable FieldVector offset,
      KernelContext context) {
    Batch batch = context.batch(values, bucketCount, offset);
    Column rows = new Column(values);
    Column counts = Column.ofIntegers(bucketCount, 0, "bucketCount");
    Column offsets = offset == null ? null : Column.ofIntegers(offset, 0, "offset");
    IntToLongFunction firstBucket = row -> offsets == null ? 0 : offsets.integer(row);
    IntToLongFunction fingerprint = fingerprints(rows.descend(rows.depth()));
    LongBuilder buckets = new LongBuilder(batch);
    ElementWise result =
        new ElementWise(
            batch,
            rows.depth(),
            buckets,
            (row, from, to) -> {
              long count = counts.integer(row);
              long first = firstBucket.applyAsLong(row);
              int next = buckets.extend(to - from);
              for (int value = from; value < to; value++) {
                buckets.set(
                    next++, first + Long.remainderUnsigned(fingerprint.applyAsLong(value), count));
              }
            });
    return batch.build(
        result.output(),
        row -> rows.isNull(row) || counts.isNull(row) || (offsets != null && offsets.isNull(row)),
        row -> {
          Checks.buckets(counts.integer(row), firstBucket.applyAsLong(row));
          result.appendRow(rows, row);
        });
  }

  private static IntToLongFunction fingerprints(Column values) {
    if (values.layout() == Layout.VARIABLE_WIDTH) {
      return value ->
          FINGERPRINT.hashMemory(values.dataAddress() + values.start(value), values.length(value));
    } else if (values.holdsIntegers()) {
      byte[] text = new byte[LONGEST_DECIMAL];
      return value -> {
        int start = spell(values.integer(value), text);
        return FINGERPRINT.hashBytes(text, start, text.length - start);
      };
    } else if (values.holdsDecimals()) {
      return value ->
          FINGERPRINT.hashBytes(
              WholeNumbers.whole("values", values.decimal(value)).toString().getBytes(US_ASCII));
    }
    throw new IllegalArgumentException(
        "values must be strings, binary values or integers, not " + values.field());
  }

  /** Writes a number to the end of {@code text}, without a string, and returns where it starts. */
  private static int spell(long number, byte[] text) {
    int start = text.length;
    long rest = number;
    do {
      text[--start] = (byte) ('0' + Math.abs(rest % 10));
      rest /= 10;
    } while (rest != 0);
    if (number < 0) {
      text[--start] = '-';
    }
    return start;
  }
}
