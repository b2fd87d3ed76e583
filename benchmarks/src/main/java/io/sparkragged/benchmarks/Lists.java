package io.sparkragged.benchmarks;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The generated input, the same on every run.
 *
 * <ul>
 *   <li>{@code items}: empty in a tenth of the rows, else 1 to 110 numbers below a million
 *   <li>{@code length}: from 0 to the size of {@code items}
 *   <li>{@code counts}: from 0 to 3, one for each item
 * </ul>
 */
final class Lists {

  private Lists() {}

  static Dataset<Row> generate(SparkSession spark, long rows) {
    return spark
        .range(0, rows, 1, Inputs.FILES)
        .selectExpr(
            "id",
            """
            array_repeat(0, if(pmod(hash(id, 'empty'), 10) = 0, 0, 1 + pmod(hash(id, 'size'), 110)))
            AS slots
            """)
        .selectExpr(
            "id",
            "transform(slots, (slot, i) -> pmod(xxhash64(id, i), 1000000)) AS items",
            "pmod(hash(id, 'length'), size(slots) + 1) AS length",
            "transform(slots, (slot, i) -> pmod(hash(id, i), 4)) AS counts");
  }
}
