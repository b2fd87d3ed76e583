package io.sparkragged.rules;

import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The functions on IndexedSlices in a row follow the rules for types, NULLs and errors. */
@ExtendWith(LocalSpark.class)
class SlicesInARowTest {
  private static final String INTEGERS = "indexed_slices(a, a, array(9))";

  @Test
  void resultTypes(SparkSession spark) {
    Table.of(
            spark,
            """
            i struct<indices: array<int>, values: array<int>, dense_shape: array<tinyint>>,
            f struct<DENSE_SHAPE: array<int>, Values: array<float>, Indices: array<smallint>>,
            d struct<indices: array<bigint>, values: array<decimal(3,2)>, dense_shape: array<int>>
            """,
            "struct(array(1, 1), array(2147483647, 1), array(2)), struct(array(2), array(3, 4), array(0, 1)), struct(array(0), array(1.5), array(2))")
        .assertSameAs(
            """
            slices_coalesce(i), slices_to_dense(d), slices_add(f, f).values, slices_add(i, f).values,
            slices_scale(f, 0.5).values, slices_scale(i, 2).values, slices_norm(f),
            slices_clip_by_norm(f, 2.5).values, scatter_add(array(1Y, 1Y), i),
            scatter_add(array(1.5, 1), f), slices_to_sparse(d), slices_from_dense(i.values).values,
            indexed_slices(i.indices, i.values, array(2)).values,
            ragged_gather_grad(i.values, i.indices, array(2)).values, ragged_gather(d.values, d.indices)
            """,
            """
            named_struct('indices', array(1L), 'values', array(2147483648L), 'dense_shape', array(2L)),
            array(1.5d, 0d), array(6f, 8f), array(3d, 2147483652d),
            array(1.5f, 2f), array(4294967294d, 2d), 5d,
            array(1.5f, 2f), array(1L, 2147483649L),
            array(4.5d, 5d),
            named_struct('indices', array(array(0L)), 'values', array(1.5d), 'dense_shape', array(2L)),
            i.values, i.values, array(2147483647L, 1L), d.values
            """);
  }

  @Test
  void untypedArguments(SparkSession spark) {
    Table.of(spark, "m array<array<float>>", "array(array(1, 2))")
        .assertGives(
            """
            slices_coalesce(NULL), slices_norm(NULL), slices_add(NULL, slices_from_dense(m)),
            slices_add(slices_from_dense(m), NULL), scatter_add(m, NULL),
            scatter_add(NULL, slices_from_dense(m)), slices_scale(slices_from_dense(m), NULL),
            slices_clip_by_norm(slices_from_dense(m), NULL), indexed_slices(NULL, m, array(1, 2)),
            slices_norm(named_struct('indices', NULL, 'values', m, 'dense_shape', array(1, 2))),
            slices_from_sparse(NULL, NULL, NULL), ragged_gather(NULL, array(0)),
            slices_to_dense(indexed_slices(array(), array(), array(1, 2))),
            scatter_add(m, named_struct('indices', array(), 'values', array(), 'dense_shape', array(1, 2))),
            slices_from_dense(array()), slices_from_sparse(array(), array(), array(3)),
            ragged_gather(m, array())
            """,
            "NULL, ".repeat(12) + "[[0.0, 0.0]], [[1.0, 2.0]], {[], [], [0]}, {[], [], [3]}, []");
  }

  @Test
  void theHeightOfTheTableCostsNothing(SparkSession spark) {
    String slices = "indexed_slices(i, array(array(3f), array(4f)), s)";
    String shape = ", [1000000000000, 1]}";
    Table.of(
            spark,
            "i array<bigint>, s array<bigint>",
            "array(999999999999, 5), array(1000000000000, 1)")
        .assertGives(
            """
            slices_add(%1$s, slices_scale(%1$s, 2)), slices_clip_by_norm(%1$s, 2.5), slices_to_sparse(%1$s),
            slices_from_sparse(array(array(i[0], 0)), array(1), s), slices_norm(%1$s)
            """
                .formatted(slices),
            "{[5, 999999999999], [[12.0], [9.0]]"
                + shape
                + ", {[5, 999999999999], [[2.0], [1.5]]"
                + shape
                + ", {[[5, 0], [999999999999, 0]], [4.0, 3.0]"
                + shape
                + ", {[999999999999], [[1]]"
                + shape
                + ", 5.0");
  }

  @Test
  void aSparseTensorsRankComesFromItsShapeOrItsOption(SparkSession spark) {
    Table.of(spark, "n int, s array<int>", "2, array(2, 1, 1)")
        .assertGives(
            """
            slices_from_sparse(array(array(1, 0, 0)), array(7), array(n, 1, 1)).values,
            slices_from_sparse(array(array(1, 0, 0)), array(7), s, rank => 3).values,
            slices_from_sparse(array(array(1)), array(7), array_repeat(2, 1)).values
            """,
            "[[[7]]], [[[7]]], [7]");
  }

  /** In the calls, {@code $} stands for IndexedSlices. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          indexed_slices(a, a, array(6))                              | indices[1] is 6 | below 6
          indexed_slices(a, array(1), array(9))                       | indices has 2   | values has 1
          indexed_slices(a, a, array(9, 3))                           | [9, 3]          | values has 1
          indexed_slices(a, array(a, a), array(9, 5000000000))        | [5000000000]    | size 2
          indexed_slices(a, a, array(-9))                             | dense_shape[0]  | -9
          indexed_slices(a, array(a, array(1, NULL)), array(9, 2))    | values          | NULL
          slices_coalesce(named_struct('indices', a, 'values', a, 'dense_shape', array(4))) | is 5 | below 4
          slices_add($, slices_from_dense(a))                         | [9]             | [2]
          slices_clip_by_norm($, -a[0])                               | max_norm is -5  | at least 0
          slices_to_dense(indexed_slices(a, a, array(1000000000000))) | 1000000000000   | 100000000
          slices_from_dense(array(a, array(1, 2, 3)))                 | [2]             | size 3
          slices_from_sparse(array(a), array(1), array(9, 4))         | is 6            | below 4
          slices_from_sparse(array(), array(), concat(a, a))          | 4 dimensions    | rank is 2
          scatter_add(a, $)                                           | 2 entries       | is 9
          ragged_gather(a, array(-1))                                 | -1              | below 2
          ragged_gather_grad(a, a, array(4))                          | is 5            | below 4
          """)
  void badDataFailsAndItsTwinGivesNull(
      String call, String value, String bound, SparkSession spark) {
    BadCalls.assertBadData(spark, call.replace("$", INTEGERS), value, bound);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          indexed_slices(a, array(text), a)                  | array<string>
          slices_norm(a)                                     | array<int>
          slices_norm(struct(a, a, a))                       | dense_shape
          slices_coalesce(slices_to_sparse($))               | array<array<bigint>>
          slices_scale($, text)                              | string
          slices_scale($, a)                                 | a number
          slices_clip_by_norm($, -1.5)                       | -1.5
          slices_clip_by_norm($, double('NaN'))              | NaN
          slices_add($, slices_from_dense(array(a)))         | array<array<int>>
          scatter_add(array(a), $)                           | array<array<int>>
          slices_from_sparse(array(a), array(a), a)          | values
          slices_from_sparse(array(a), a, a, rank => 100000) | 100000
          slices_from_sparse(array(a), a, array(4), 3)       | rank is 3
          ragged_gather(a, array(text))                      | array<string>
          """)
  void aWrongCallFailsAtAnalysis(String call, String named, SparkSession spark) {
    BadCalls.assertWrongCall(spark, call.replace("$", INTEGERS), named);
  }
}
