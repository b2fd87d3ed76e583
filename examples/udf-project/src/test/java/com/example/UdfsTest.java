package com.example;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.sparkragged.testkit.LocalSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalSpark.class)
class UdfsTest {
  @Test
  void sumsUpToEachPrice(SparkSession spark) {
    Udfs.RUNNING_SUM.register(spark);
    Dataset<Row> carts =
        spark.sql("VALUES array(0.1, NULL, 0.2), array(double('NaN')), NULL AS t(prices)");

    assertThatDataFrame(carts.repartition(2).selectExpr("running_sum(prices) AS spent"))
        .within(1e-9)
        .inAnyOrder()
        .isEqualTo(
            spark.sql("VALUES array(0.1, 0.1, 0.3), array(double('NaN')), NULL AS t(spent)"));
  }

  @Test
  void averagesTheLastPrices(SparkSession spark) {
    Udfs.RECENT_MEAN.register(spark);

    assertThatDataFrame(spark.sql("SELECT recent_mean(lengths_tile(id, 3), 2) FROM range(1, 2)"))
        .hasRows(RowFactory.create(1.0));
    assertThatDataFrame(spark.sql("SELECT recent_mean(array(9, 1, 2), 2)"))
        .hasRows(RowFactory.create(1.5));
  }

  @Test
  void aWrongExpectationIsShownWithItsPosition(SparkSession spark) {
    Udfs.RUNNING_SUM.register(spark);
    Dataset<Row> actual = spark.sql("SELECT 7 AS id, running_sum(array(1, 2)) AS spent");
    Row expected = RowFactory.create(7, new double[] {1, 2});

    AssertionError failure =
        assertThrows(AssertionError.class, () -> assertThatDataFrame(actual).hasRows(expected));
    assertEquals(
        """
        row 0, at spent[1]: expected 2.0 but was 3.0
          expected: (7, [1.0, 2.0])
            actual: (7, [1.0, 3.0])
        """
            .strip(),
        failure.getMessage());
  }
}
