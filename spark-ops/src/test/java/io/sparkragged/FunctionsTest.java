package io.sparkragged;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The functions as Java and Scala programs call them. */
@ExtendWith(LocalSpark.class)
class FunctionsTest {
  private final Column values = col("a");
  private final Column positions = col("positions");
  private final Column empty = col("empty");
  private SparkSession spark;
  private Table table;

  @BeforeEach
  void makeTable(SparkSession spark) {
    this.spark = spark;
    table =
        Table.of(
            spark,
            "a array<int>, positions array<int>, empty array<string>",
            "array(7, 8), array(2, 0), array()");
  }

  @Test
  void reverse() {
    assertGives(
        "[8, 7], [[8, 7]], [[8, 7]], NULL",
        functions.reverse_sequence(values, 2),
        functions.reverse_sequence(array(values), 2, 2),
        functions.reverse_sequence(array(values), array(lit(2)), 1, 0),
        functions.try_reverse_sequence(values, 3));
  }

  @Test
  void fill() {
    assertGives(
        "['a'], [NULL], [NULL], [8, 0, 7], [7, 8, 0]",
        functions.fill_empty_rows(empty, "a"),
        functions.fill_empty_rows(empty, lit(null)),
        functions.fill_empty_rows(empty, null),
        functions.ragged_fill_empty_rows(positions, values, 3, 0).getField("output_values"),
        functions
            .sparse_fill_empty_rows(array(array(lit(0)), array(lit(1))), values, array(lit(3)), 0)
            .getField("output_values"));
  }

  @Test
  void tile() {
    assertGives(
        "[7, 7], [[7, 8], [7, 8]]",
        functions.lengths_tile(values, positions),
        functions.lengths_tile(values, 2));
  }

  @Test
  void gradients() {
    assertGives(
        "{[7, 8], 0}, {[8], 7}, [15, 0]",
        functions.fill_empty_rows_grad(values, positions),
        functions.ragged_fill_empty_rows_grad(array(lit(1)), values),
        functions.lengths_tile_grad(values, positions));
  }

  private void assertGives(String expected, Column... columns) {
    table.onEveryPath(
        path -> {
          Dataset<Row> query = spark.table("t").select(columns);
          assertThat(Results.of(query)).as("on %s", path).containsExactly(expected);
          assertThat(Plans.batchOperators(query)).hasSize(path.isVectorized() ? 1 : 0);
        });
  }
}
