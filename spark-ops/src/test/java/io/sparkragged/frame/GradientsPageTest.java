package io.sparkragged.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.EmbeddingTable;
import io.sparkragged.IndexedSlices;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.testkit.LocalSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.Console;

/** Runs the examples of the page on gradients, as they are printed there. */
@ExtendWith(LocalSpark.class)
class GradientsPageTest {
  @Test
  void examplesPrintTheirTables(SparkSession spark) throws IOException {
    Path source = Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java");

    assertThat(Files.readString(source).replaceAll("\\s", "")).contains(blocks("java"));
    assertThat(Stream.of(printed(() -> average(spark)), printed(() -> train(spark))))
        .containsExactly(blocks("text"));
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

  private static String printed(Runnable example) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console.withOut(
        new PrintStream(out, true, UTF_8),
        () -> {
          example.run();
          return null;
        });
    return out.toString(UTF_8).replaceAll("\\s", "");
  }

  private static String[] blocks(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
        .matcher(Files.readString(Path.of("../docs/gradients.md")))
        .results()
        .map(block -> block.group(1).replaceAll("\\s", ""))
        .toArray(String[]::new);
  }
}
