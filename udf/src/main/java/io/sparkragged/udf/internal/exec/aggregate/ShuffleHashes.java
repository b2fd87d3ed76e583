package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.batch.BatchSource;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * The hash by which Spark's shuffle places a key. For the commonest types it is computed here a
 * column at a time. Spark cannot change it for them, since bucketed tables are stored by it.
 */
final class ShuffleHashes {
  private static final int SEED = 42;

  private static final Set<DataType> KNOWN_TYPES =
      Set.of(
          DataTypes.IntegerType,
          DataTypes.DateType,
          DataTypes.LongType,
          DataTypes.TimestampType,
          DataTypes.StringType);

  private final int keyCount;
  private final List<Expression> inputs;
  private int[] hashes = {};

  ShuffleHashes(List<Expression> keys, int partitions) {
    keyCount = keys.size();
    // The partition's number is the hash modulo the number of partitions.
    Expression partition =
        new HashPartitioning(Scala.seq(keys), partitions).partitionIdExpression();
    inputs =
        keys.stream().map(Expression::dataType).allMatch(KNOWN_TYPES::contains)
            ? List.of()
            : List.of(partition.children().head());
  }

  /** Returns what must be loaded after the other columns of a batch. */
  List<Expression> inputs() {
    return inputs;
  }

  /** Returns a hash for each row, in an array that is valid until the next call. */
  int[] of(Column[] batch, BatchSource source) {
    int size = batch[0].size();
    if (size > hashes.length) {
      hashes = new int[size];
    }
    if (inputs.isEmpty()) {
      Arrays.fill(hashes, 0, size, SEED);
      Arrays.stream(batch).limit(keyCount).forEach(this::add);
    } else {
      Column computed = new Column(source.vector(batch.length));
      for (int row = 0; row < size; row++) {
        hashes[row] = (int) computed.integer(row);
      }
    }
    return hashes;
  }

  private void add(Column key) {
    for (int row = 0; row < key.size(); row++) {
      if (!key.isNull(row)) {
        hashes[row] =
            switch (key.width()) {
              case Long.BYTES -> Murmur3_x86_32.hashLong(key.integer(row), hashes[row]);
              case Integer.BYTES -> Murmur3_x86_32.hashInt((int) key.integer(row), hashes[row]);
              default ->
                  Murmur3_x86_32.hashUnsafeBytes(
                      null, key.dataAddress() + key.start(row), key.length(row), hashes[row]);
            };
      }
    }
  }
}
