package io.sparkragged.rules;

import io.sparkragged.support.Failures;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code try_NAME} gives NULL for just the rows on which {@code NAME} fails for their data. */
@ExtendWith(LocalSpark.class)
class TryTwinsTest {
  private Table table;

  /** Rows 1 and 2 break every call below, and have good rows on both sides. */
  @BeforeEach
  void makeTable(SparkSession spark) {
    table =
        Table.of(
            spark,
            "a array<int>, n int, positions array<int>, d double",
            "array(1, 2), 2, array(1, 1), 0",
            "array(), 57, array(0, 61), 0.5",
            "array(3), -1, array(NULL, 0), 0.5",
            "array(4, 5), 2, array(1, 1), 0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reverse_sequence(a, n) | 57 | [2, 1] | [5, 4]
          lengths_tile(a, positions) | 2 | [1, 2] | [4, 5]
          lengths_tile_grad(a, n) | 57 | 3 | 9
          fill_empty_rows(slice(a, 3, 1), d) | 0.5 | [0] | [0]
          fill_empty_rows_grad(a, positions).d_values | 2 | [1, 2] | [4, 5]
          ragged_fill_empty_rows(positions, a, 2, 0).output_values | 2 | [0, 1, 2] | [0, 4, 5]
          ragged_fill_empty_rows_grad(positions, a).d_values | 0 | [2, 2] | [5, 5]
          sparse_fill_empty_rows(transform(positions, p -> array(p)), a, array(2), 0).output_values | 2 | [0, 1, 2] | [0, 4, 5]
          """)
  void onlyBadRowsBecomeNull(
      String call, String named, String first, String last, SparkSession spark) {
    String name = call.substring(0, call.indexOf('('));
    table.onEveryPath(
        path ->
            Failures.assertFails(
                call + " on " + path,
                () -> spark.table("t").where("id < 2").selectExpr(call).collectAsList(),
                List.of(name, named)));
    table.assertGives("try_" + call, first, "NULL", "NULL", last);
  }

  @Test
  void anArgumentsFailureIsNotHidden() {
    table.assertFails("try_lengths_tile(reverse_sequence(a, abs(n)), 1)", "reverse_sequence", "57");
  }

  @Test
  void aTwinsNullReachesTheCallAroundIt() {
    table.assertGives(
        "fill_empty_rows(try_reverse_sequence(a, n), -1)", "[2, 1]", "[-1]", "[-1]", "[5, 4]");
  }
}
