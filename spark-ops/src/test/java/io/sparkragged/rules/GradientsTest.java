package io.sparkragged.rules;

import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The gradients are adding functions: they follow the rules for types, overflow and NULLs. */
@ExtendWith(LocalSpark.class)
class GradientsTest {
  @Test
  void theResultsTypeFollowsFromTheGradients(SparkSession spark) {
    Table.of(
            spark,
            "i array<int>, f array<float>, d array<decimal(3,2)>",
            "array(2147483647, 1, 1), array(16777216, 1, 1), array(1.5, 2.25, 0)")
        .assertSameAs(
            """
            lengths_tile_grad(i, 3), lengths_tile_grad(f, array(3Y)), lengths_tile_grad(d, 3L),
            ragged_fill_empty_rows_grad(array(1), i), fill_empty_rows_grad(d, i)
            """,
            """
            2147483649L, array(16777218f), 3.75d,
            named_struct('d_values', array(1L), 'd_default_value', 2147483648L),
            named_struct('d_values', array(1.5d, 2.25d, 0d), 'd_default', 0d)
            """);
  }

  @Test
  void nullEntriesAreSkippedAndNanPropagates(SparkSession spark) {
    Table.of(
            spark,
            "g array<double>, n array<int>",
            "array(1, NULL, 2), array(2, 0, 1)",
            "array(double('NaN'), 1), array(2)",
            "NULL, array(1)",
            "array(1), NULL")
        .assertGives("lengths_tile_grad(g, n)", "[1.0, 0.0, 2.0]", "[NaN]", "NULL", "NULL");
  }

  @Test
  void overflowFails(SparkSession spark) {
    Table.of(spark, "g array<bigint>", "array(9223372036854775807, 1)")
        .assertFails("lengths_tile_grad(g, 2)", "lengths_tile_grad", "overflow");
  }

  @Test
  void slicesMustBeWholeAndOfOneShape(SparkSession spark) {
    Table table =
        Table.of(
            spark,
            "holed array<array<float>>, uneven array<array<float>>",
            "array(array(1, NULL), array(1, 2)), array(array(1, 2), array(1, 2, 3))");
    table.assertFails("lengths_tile_grad(holed, 2)", "lengths_tile_grad", "NULL");
    table.assertFails("lengths_tile_grad(uneven, 2)", "lengths_tile_grad", "2", "3");
  }
}
