package io.sparkragged.rules;

import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The segment reductions in a row follow the rules for types, NULLs and errors. */
@ExtendWith(LocalSpark.class)
class SegmentReductionsTest {
  @Test
  void resultTypes(SparkSession spark) {
    Table.of(
            spark,
            "b array<tinyint>, f array<float>, d array<decimal(3,2)>, s array<smallint>",
            "array(100, 100, 101), array(16777216, 1, 1), array(1.5, 2.25, 0), array(0, 0, 1)")
        .assertSameAs(
            """
            segment_sum(b, s), segment_prod(b, s), segment_min(b, s), segment_mean(b, s, 3Y),
            ragged_reduce(f, 'Sum'), ragged_reduce(d, 'max'), lengths_reduce(f, array(0, 3), 'min'),
            segment_reduce(b, s, num_segments => 2, op => 'max'),
            ragged_reduce_grad(1, f, 'sum'), ragged_reduce_grad(1, f, 'min'),
            ragged_reduce_grad(1f, b, 'max'), lengths_reduce_grad(array(1.5), b, array(3), 'mean'),
            segment_reduce_grad(array(2, 3), b, s, 'prod')
            """,
            """
            array(200L, 101L), array(10000L, 101L), array(100Y, 101Y), array(100d, 101d, 0d),
            16777218f, 2.25d, array(0f, 1f),
            array(100Y, 101Y),
            array(1L, 1L, 1L), array(0d, 0.5d, 0.5d),
            array(0f, 0f, 1f), array(0.5d, 0.5d, 0.5d),
            array(200d, 200d, 3d)
            """);
  }

  @Test
  void untypedArguments(SparkSession spark) {
    Table.of(spark, "m array<array<int>>", "array(array(1, 2))")
        .assertGives(
            """
            segment_sum(NULL, array(0)), segment_sum(m, NULL), segment_sum(m, array(0), NULL),
            segment_prod(array(), array(), 1), lengths_reduce(array(), array(), 'sum'),
            ragged_reduce(array(NULL), 'max'), ragged_reduce_grad(NULL, m, 'sum'),
            segment_reduce_grad(array(), m, array(-1), 'max'),
            segment_reduce_grad(m, array(), array(), 'sum'), ragged_reduce_grad(m, NULL, 'prod')
            """,
            "NULL, NULL, NULL, [1.0], [], 0.0, NULL, [[0.0, 0.0]], [], NULL");
  }

  @Test
  void nullEntriesAreSkippedAndGetNullGradients(SparkSession spark) {
    Table.of(
            spark,
            "m array<array<int>>",
            "array(array(2), NULL, array(4))",
            "array(NULL, NULL, NULL)")
        .assertGives(
            "segment_mean(m, array(0, 0, 0), 2), ragged_reduce_grad(array(1), m, 'mean')",
            "[[3.0], [0.0]], [[0.5], NULL, [0.5]]",
            "[NULL, NULL], [NULL, NULL, NULL]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          segment_sum(a, array(0, 0, 0))                                | 2 entries        | has 3
          segment_mean(a, array(0, NULL))                               | segment_ids[1]   | NULL
          segment_max(a, array(0, 83), 7)                               | 83               | 7
          segment_min(a, array(0, 0), -a[0])                            | num_segments     | -5
          segment_sqrt_n(a, array(0, 1000000000000))                    | 1000000000001    | 100000000
          segment_reduce(a, a, 'sum', 1000000000000)                    | 1000000000000    | 100000000
          lengths_reduce(a, array(1, 6), 'sum')                         | 7                | 2
          ragged_reduce(array(a[0], 4611686018427387904), 'prod')       | overflow         | 4611686018427387904
          segment_reduce_grad(a, a, array(0, 83), 'sum')                | 83               | 2
          lengths_reduce_grad(a, a, array(1, 1, 0), 'sum')              | grad has 2       | lengths has 3
          ragged_reduce_grad(array(1, 2, 3), array(a), 'max')           | shape [2]        | size 3
          """)
  void badDataFailsAndItsTwinGivesNull(
      String call, String value, String bound, SparkSession spark) {
    BadCalls.assertBadData(spark, call, value, bound);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          segment_sum(array(text), a)                | array<string>
          segment_sum(a, array(1.5d))                | 1.5, which is not an integer
          segment_sum(a, array(text))                | array<string>
          segment_sum(a, a, -3)                      | -3
          segment_reduce(a, a, text)                 | 'sqrt_n'
          ragged_reduce(a, NULL)                     | 'prod'
          ragged_reduce(a[0], 'sum')                 | int
          ragged_reduce_grad(a, a, 'sum')            | a number
          segment_reduce_grad(a, array(a), a, 'sum') | an array of arrays of numbers
          lengths_reduce(a, 2, 'sum')                | lengths
          """)
  void aWrongCallFailsAtAnalysis(String call, String named, SparkSession spark) {
    BadCalls.assertWrongCall(spark, call, named);
  }
}
