package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Vocabulary;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The jobs take ids that are stored as doubles, and set aside the rows with any other number. */
@ExtendWith(LocalSpark.class)
class WholeIdsJobTest {
  @TempDir Path folder;
  private Path input;

  @BeforeEach
  void write(SparkSession spark) {
    input = folder.resolve("in");
    spark
        .sql(
            "VALUES (1, 17850D, array(1)), (2, 0.5D, array(2)), (3, 17850D, array(4)) AS t(n, id, v)")
        .write()
        .parquet(input.toString());
  }

  @Test
  void aggregatesGradients(SparkSession spark) {
    BadRowsRun run =
        BadRowsRun.of(
            spark, folder, "aggregate-gradients", input, "--indices", "id", "--values", "v");
    assertThat(run.run().table()).containsExactly("index|value", "17850|[5]");
    assertThat(run.column("id")).containsExactly("0.5");
  }

  @Test
  void fitsAndEncodes(SparkSession spark) throws IOException {
    Path file = folder.resolve("ids.json");
    String use = "id=" + file;
    Run.transform(spark, input, "--fit-vocabulary", use).assertFailed(1, "'id' holds 0.5");

    BadRowsRun fitted =
        BadRowsRun.of(
            spark, folder, "transform", input, "--fit-vocabulary", use, "--with", "v=size(v)");
    assertThat(fitted.run().table()).containsExactlyInAnyOrder("n|id|v", "1|2|1", "3|2|1");
    assertThat(fitted.column("id")).containsExactly("0.5");
    assertThat(Vocabulary.load(spark, file.toString()).values()).containsExactly(17850L);

    BadRowsRun lists =
        BadRowsRun.of(
            spark,
            folder,
            "sequences",
            input,
            "--key",
            "n",
            "--order-by",
            "v",
            "--collect",
            "id",
            "--vocabulary",
            use);
    assertThat(lists.run().table()).containsExactly("n|id", "1|[2]", "3|[2]");
    assertThat(lists.column("id")).containsExactly("0.5");
  }
}
