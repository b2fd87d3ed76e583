package io.sparkragged.benchmarks;

import java.util.Arrays;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/**
 * The generated input, the same on every run.
 *
 * <ul>
 *   <li>{@code items}: empty in a tenth of the rows, else 1 to {@code longest} numbers below a
 *       million
 *   <li>{@code length}: from 0 to the size of {@code items}
 *   <li>{@code counts}: from 0 to 3, one for each item
 * </ul>
 */
final class Lists {
  /** The seed of Spark's {@code hash} and {@code xxhash64}. */
  private static final int SEED = 42;

  private Lists() {}

  static Dataset<Row> generate(SparkSession spark, long rows, int longest) {
    // Spark interprets a lambda, which takes several times as long as these functions.
    spark
        .udf()
        .register(
            "random_items",
            (UDF2<Long, Integer, long[]>) Lists::items,
            DataTypes.createArrayType(DataTypes.LongType));
    spark
        .udf()
        .register(
            "random_counts",
            (UDF2<Long, Integer, int[]>) Lists::counts,
            DataTypes.createArrayType(DataTypes.IntegerType));
    return spark
        .range(0, rows, 1, Inputs.FILES)
        .selectExpr(
            "id",
            "if(pmod(hash(id, 'empty'), 10) = 0, 0, 1 + pmod(hash(id, 'size'), %d)) AS size"
                .formatted(longest))
        .selectExpr(
            "id",
            "random_items(id, size) AS items",
            "pmod(hash(id, 'length'), size + 1) AS length",
            "random_counts(id, size) AS counts");
  }

  /** Item {@code i} is {@code pmod(xxhash64(id, i), 1000000)}. */
  private static long[] items(long id, int size) {
    long seed = XXH64.hashLong(id, SEED);
    long[] items = new long[size];
    Arrays.setAll(items, i -> Math.floorMod(XXH64.hashInt(i, seed), 1_000_000L));
    return items;
  }

  /** Count {@code i} is {@code pmod(hash(id, i), 4)}. */
  private static int[] counts(long id, int size) {
    int seed = Murmur3_x86_32.hashLong(id, SEED);
    int[] counts = new int[size];
    Arrays.setAll(counts, i -> Math.floorMod(Murmur3_x86_32.hashInt(i, seed), 4));
    return counts;
  }
}
