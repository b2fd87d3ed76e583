package io.sparkragged.frame;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Runs the examples of the page on gradients, as they are printed there. */
@ExtendWith(LocalSpark.class)
class GradientsPageTest {
  private static final Page PAGE = new Page("gradients.md");

  @Test
  void examplesPrintTheirTables(SparkSession spark) throws IOException {
    PAGE.assertJavaIsIn(getClass());
    assertThat(Stream.of(Page.printed(() -> average(spark)), Page.printed(() -> train(spark))))
        .containsExactly(PAGE.blocks("text"));
  }

  private static void average(SparkSession spark) {
    Dataset<Row> sent =
        spark.sql(
            """
            VALUES (array(7, 2, 7), array(array(1f, 2f), array(6f, 0f), array(3f, 2f))),
                   (array(7),       array(array(-4f, 4f)))
            AS sent(ids, gradients)""");
    IndexedSlices mean = IndexedSlices.of(sent, "ids", "gradients", 1_000_000_000, 2).average(2);
    mean.clipByNorm(2.5).rows().orderBy("index").show();
  }

  private static void train(SparkSession spark) {
    Dataset<Row> vectors =
        spark.sql("VALUES (0, array(1f, 0f)), (1, array(0f, 1f)), (2, array(4f, 4f)) AS t(id, v)");
    Dataset<Row> batch =
        spark.sql(
            "VALUES (array(0, 1), array(1f, 0f)), (array(), array(1f, 1f)) AS b(ids, target)");

    EmbeddingTable table = EmbeddingTable.of(vectors, "id", "v", 3, 2);
    Dataset<Row> errors =
        table
            .bag(batch, "ids", Reduction.MEAN, "pooled")
            .withColumn("error", expr("zip_with(pooled, target, (p, t) -> p - t)"));
    IndexedSlices gradient = table.bagGradient(errors, "ids", Reduction.MEAN, "error");
    table = table.sgd(gradient.clipByNorm(1.0), 0.5);
    table.rows().orderBy("id").show();
  }
}
