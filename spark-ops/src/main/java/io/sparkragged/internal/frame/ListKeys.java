package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Checks.length;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Brings a result that was computed from a row's exploded lists back to the row.
 *
 * <p>Rows have no identity that outlasts a task's retry: {@code monotonically_increasing_id} can
 * number them differently the second time. So the key is a 128-bit hash of the lists. Rows with
 * equal lists have equal results, which are computed once.
 *
 * @param idsName the column that an error names
 * @param lists the lists that decide the result, the ids first
 */
record ListKeys(Checks checks, Dataset<Row> rows, String idsName, List<Column> lists) {

  /** A column of the target, for use in what finishes a result. */
  static Column field(String name) {
    return col("row").getField(name);
  }

  /** Each set of lists once: a column for the key, then one for each list. */
  Dataset<Row> distinct() {
    return rows.select(key(), struct(lists.toArray(Column[]::new)))
        .toDF("key", "lists")
        .dropDuplicates("key")
        .select("key", "lists.*");
  }

  /**
   * Adds a column to the target, which is the rows and may have more columns.
   *
   * @param results two columns: a key and its result, for each list of ids that is not empty
   * @param finish makes the column from the result, which is NULL where there is none
   */
  Dataset<Row> attach(
      Dataset<Row> target, String name, Dataset<Row> results, UnaryOperator<Column> finish) {
    Column result =
        when(
                col("length").gt(0).and(col("result_key").isNull()),
                checks.failure(
                    "the column '%s' changed between two readings; checkpoint the rows first",
                    idsName))
            .otherwise(finish.apply(col("result")));
    return target
        .select(struct(col("*")), key(), length(lists.get(0)))
        .toDF("row", "key", "length")
        .join(results.toDF("result_key", "result"), col("key").equalTo(col("result_key")), "left")
        .select(col("row.*"), result.as(name));
  }

  private Column key() {
    return struct(hash(1).as("high"), hash(2).as("low"));
  }

  /** The hash skips NULLs and does not see where a list ends, so it is given the lengths too. */
  private Column hash(int seed) {
    Stream<Column> parts = lists.stream().flatMap(list -> Stream.of(length(list), list));
    return xxhash64(Stream.concat(Stream.of(lit(seed)), parts).toArray(Column[]::new));
  }
}
