package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Checks.length;
import static org.apache.spark.sql.functions.coalesce;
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
 * @param lists the columns that decide the result, the ids first
 */
public record ListKeys(Checks checks, Dataset<Row> rows, List<TypedColumn> lists) {

  /** Each set of lists once: a column for the key, then one for each list. */
  public Dataset<Row> distinct() {
    Column[] columns = lists.stream().map(TypedColumn::column).toArray(Column[]::new);
    return rows.select(key(), struct(columns))
        .toDF("key", "lists")
        .dropDuplicates("key")
        .select("key", "lists.*");
  }

  /**
   * Adds a column to the target, which is the rows and may have more columns.
   *
   * @param results two columns: a key and its result, for each list of ids that is not empty
   * @param fallback makes what stands for a missing or NULL result, from whether the ids are NULL
   */
  public Dataset<Row> attach(
      Dataset<Row> target, String name, Dataset<Row> results, UnaryOperator<Column> fallback) {
    Column ids = lists.get(0).column();
    Column result =
        when(
                col("length").gt(0).and(col("result_key").isNull()),
                checks.failure(
                    "the column '%s' changed between two readings; checkpoint the rows first",
                    lists.get(0).name()))
            .otherwise(coalesce(col("result"), fallback.apply(col("no_ids"))));
    return target
        .select(struct(col("*")), key(), length(ids), ids.isNull())
        .toDF("row", "key", "length", "no_ids")
        .join(results.toDF("result_key", "result"), col("key").equalTo(col("result_key")), "left")
        .select(col("row.*"), result.as(name));
  }

  private Column key() {
    return struct(hash(1).as("high"), hash(2).as("low"));
  }

  /** The hash skips NULLs and does not see where a list ends, so it is given the lengths too. */
  private Column hash(int seed) {
    Stream<Column> parts =
        lists.stream().flatMap(list -> Stream.of(length(list.column()), list.column()));
    return xxhash64(Stream.concat(Stream.of(lit(seed)), parts).toArray(Column[]::new));
  }
}
