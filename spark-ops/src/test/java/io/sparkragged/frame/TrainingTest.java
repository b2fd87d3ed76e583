package io.sparkragged.frame;

import static io.sparkragged.functions.fill_empty_rows;
import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.testkit.LocalSpark;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Repeats the training of {@code training/make_tensorflow_steps.py}. */
@ExtendWith(LocalSpark.class)
class TrainingTest {
  private static final String STEP =
      "combiner string, weighted boolean, before array<array<float>>, after array<array<float>>,"
          + " batch array<struct<ids array<bigint>, weights array<float>, target array<float>>>,"
          + " loss double, norm double";

  @Test
  void fiveStepsGiveTensorFlowsTable(SparkSession spark) {
    // Compiling the stages would take longer than running them.
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Dataset<Row> file =
        spark.read().schema(STEP).json("src/test/resources/training/tensorflow.jsonl");
    List<Row> steps = file.collectAsList();
    assertThat(steps).hasSize(5);
    Dataset<Row> start =
        spark
            .createDataFrame(steps.subList(0, 1), file.schema())
            .selectExpr("posexplode(before) AS (id, vector)");
    EmbeddingTable table = EmbeddingTable.of(start, "id", "vector", 16, 4);

    for (Row step : steps) {
      Reduction combiner = Reduction.valueOf(step.getString(0).toUpperCase(Locale.ROOT));
      String weights = step.getBoolean(1) ? "weights" : null;
      Dataset<Row> batch =
          spark
              .createDataFrame(List.of(step), file.schema())
              .selectExpr("inline(batch)")
              .withColumn("ids", fill_empty_rows(col("ids"), lit(0)))
              .withColumn("weights", fill_empty_rows(col("weights"), lit(1)));
      Dataset<Row> errors =
          table
              .bag(batch, "ids", weights, combiner, "pooled")
              .withColumn("error", expr("zip_with(pooled, target, (p, t) -> p - t)"));
      IndexedSlices gradient = table.bagGradient(errors, "ids", weights, combiner, "error");

      table = table.adagrad(gradient.clipByNorm(4.0), 0.5, "accumulator", 0.1, 1e-7);

      assertThatDataFrame(table.rows().select("id", "vector").orderBy("id"))
          .within(1e-5)
          .isEqualTo(
              spark
                  .createDataFrame(List.of(step), file.schema())
                  .selectExpr("posexplode(after) AS (id, vector)"));
      if (step.equals(steps.get(4))) {
        Row loss = errors.selectExpr("sum(aggregate(error, 0d, (s, e) -> s + e * e)) / 2").first();
        assertThat(loss.getDouble(0)).isCloseTo(step.<Double>getAs("loss"), within(1e-4));
        assertThat(gradient.norm()).isCloseTo(step.<Double>getAs("norm"), within(1e-4));
      }
    }

    // Neither the plan nor its estimate of the size has grown with the steps.
    LogicalPlan plan = table.rows().queryExecution().optimizedPlan();
    assertThat(plan.children().isEmpty()).isTrue();
    assertThat(plan.stats().sizeInBytes().bigInteger()).isLessThan(BigInteger.valueOf(10_000));
  }
}
