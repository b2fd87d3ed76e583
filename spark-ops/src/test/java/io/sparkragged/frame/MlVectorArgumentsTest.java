package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertFails;
import static io.sparkragged.frame.Frames.sorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ML vectors give what arrays of the same doubles give. */
@ExtendWith(LocalSpark.class)
class MlVectorArgumentsTest {
  private static final DataType VECTOR = SQLDataTypes.VectorType();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "segment_agg(v, 'mean'), slices_agg(indexed_slices(array(id), array(v), array(3, 3)), 'sum') FROM t",
        "segment_agg(array(v, v), 'max') FROM t WHERE v IS NOT NULL",
        """
        segment_sum(array(v, v, NULL), array(1, 1, 0)), segment_max(v, array(0, 0, 1)),
        try_segment_sum(v, array(0, id)), try_ragged_reduce(array(v, v), 'prod'),
        ragged_reduce_grad(v, array(v, v), 'mean'), lengths_tile_grad(array(v, v), 2),
        transform(array(v), x -> ragged_reduce(x, 'sum')) FROM t""",
        """
        slices_from_dense(array(v)), scatter_add(v, slices_from_dense(v)),
        slices_from_sparse(array(array(0), array(2), array(0)), v, array(3)),
        try_slices_coalesce(
          named_struct('values', array(v, v), 'indices', array(1D, id / 2), 'dense_shape', array(2, 3))),
        slices_norm(named_struct('indices', array(0, 1, 2), 'values', v, 'dense_shape', array(3)))
        FROM t"""
      })
  void functionsTakeThem(String query, SparkSession spark) {
    arrays(spark).createOrReplaceTempView("t");
    Dataset<Row> expected = spark.sql("SELECT " + query);
    vectors(spark).createOrReplaceTempView("t");
    Dataset<Row> actual = spark.sql("SELECT " + query);

    assertThat(Results.of(actual)).isEqualTo(Results.of(expected));
    assertThat(actual.schema().catalogString().replaceAll("lambda\\w*", ""))
        .isEqualTo(expected.schema().catalogString().replaceAll("lambda\\w*", ""));
  }

  @Test
  void theOlderVectorsCountToo(SparkSession spark) {
    Dataset<Row> rows =
        spark.createDataFrame(
            List.of(
                RowFactory.create(
                    org.apache.spark.mllib.linalg.Vectors.sparse(
                        2, new int[] {1}, new double[] {4}))),
            new StructType().add("v", new org.apache.spark.mllib.linalg.VectorUDT()));
    assertThat(Results.of(rows.selectExpr("segment_agg(v, 'sum')"))).containsExactly("[0.0, 4.0]");
  }

  @Test
  void movingLeavesThemAsTheyAre(SparkSession spark) {
    Dataset<Row> moved =
        vectors(spark).selectExpr("lengths_tile(collect_sequence(v, id), array(0, 2, 1))");
    assertThat(Results.of(moved)).containsExactly("[(3,[2],[5.0]), (3,[2],[5.0]), NULL]");
  }

  @Test
  void aHugeOneIsRefusedBeforeItIsWrittenOut(SparkSession spark) {
    Dataset<Row> rows =
        frame(spark, VECTOR, sparse(Integer.MAX_VALUE), sparse(90_000_000), sparse(3));
    assertFails(
        () -> rows.selectExpr("segment_agg(v, 'sum')").collect(),
        "segment_agg",
        "2147483647 elements",
        "spark.ragged.maxRowElements");
    assertThat(Results.of(rows.selectExpr("try_ragged_reduce(array(v, v), 'sum')")))
        .containsExactly("NULL", "NULL", "[0.0, 0.0, 10.0]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "1m"})
  void aTableOfThemIsReadAndTrained(String broadcastBytes, SparkSession spark) {
    spark.conf().set("spark.ragged.maxBroadcastBytes", broadcastBytes);
    Dataset<Row> batch =
        vectors(spark).where("id = 1").selectExpr("array(id) ids", "v g", "array(v) gs");
    EmbeddingTable table =
        EmbeddingTable.of(
            vectors(spark).selectExpr("id", "v AS `a.v`", "v AS a"), "id", "a.v", 3, 3);

    assertThat(Results.of(table.lookup(batch, "ids", "out").select("out")))
        .containsExactly("[[0.0, 0.0, 5.0]]");
    assertThat(sorted(table.lookupGradient(batch, "ids", "gs")))
        .containsExactly("1, [0.0, 0.0, 5.0]");
    IndexedSlices gradient = IndexedSlices.of(batch, "ids", "gs", 3, 3);
    EmbeddingTable next =
        table
            .sgd(table.bagGradient(batch, "ids", Reduction.MEAN, "g"), 0.5)
            .adagrad(gradient, 0, "a", 0, 1);
    assertThat(next.rows().schema().catalogString())
        .isEqualTo(table.rows().schema().catalogString());
    assertThat(next.rows().schema().apply("a.v").dataType()).isEqualTo(VECTOR);
    assertThat(sorted(next.rows()))
        .containsExactly(
            "0, [1.0,2.0,3.0], [1.0,2.0,3.0]", "1, [0.0,0.0,2.5], [0.0,0.0,30.0]", "2, NULL, NULL");
    assertThat(Results.of(next.bag(batch, "ids", Reduction.SUM, "out").select("out")))
        .containsExactly("[0.0, 0.0, 2.5]");
  }

  private static Dataset<Row> vectors(SparkSession spark) {
    return frame(spark, VECTOR, Vectors.dense(1, 2, 3), sparse(3), null);
  }

  private static Dataset<Row> arrays(SparkSession spark) {
    DataType type = DataTypes.createArrayType(DataTypes.DoubleType);
    return frame(spark, type, new double[] {1, 2, 3}, new double[] {0, 0, 5}, null);
  }

  private static Object sparse(int size) {
    return Vectors.sparse(size, new int[] {2}, new double[] {5});
  }

  /** Coalescing keeps the optimizer from computing the query row by row. */
  private static Dataset<Row> frame(SparkSession spark, DataType type, Object... values) {
    List<Row> rows =
        IntStream.range(0, values.length).mapToObj(i -> RowFactory.create(i, values[i])).toList();
    return spark
        .createDataFrame(rows, new StructType().add("id", "int").add("v", type))
        .coalesce(1);
  }
}
