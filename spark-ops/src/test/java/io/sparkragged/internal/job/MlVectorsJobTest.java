package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class MlVectorsJobTest {
  @Test
  void aggregatesVectorsAndSetsAsideTheOddOnes(SparkSession spark, @TempDir Path folder) {
    Path input = folder.resolve("in");
    int[] last = {1};
    double[] five = {5};
    spark
        .createDataFrame(
            List.of(
                RowFactory.create(1, 7, Vectors.dense(1, 2)),
                RowFactory.create(2, 7, Vectors.sparse(2, last, five)),
                RowFactory.create(3, 7, Vectors.sparse(Integer.MAX_VALUE, last, five)),
                RowFactory.create(4, 7, Vectors.dense(1, 2, 3)),
                RowFactory.create(5, 7, null)),
            new StructType().add("n", "int").add("id", "int").add("v", SQLDataTypes.VectorType()))
        .write()
        .parquet(input.toString());

    Run.of(
            spark,
            "aggregate-gradients",
            "--input",
            input,
            "--indices",
            "id",
            "--values",
            "v",
            "--where",
            "n = 3")
        .assertFailed(1, "spark.ragged.maxRowElements");
    BadRowsRun run =
        BadRowsRun.of(
            spark, folder, "aggregate-gradients", input, "--indices", "id", "--values", "v");
    assertThat(run.run().table()).containsExactly("index|value", "7|[1.0, 7.0]");
    assertThat(run.column("n")).containsExactly("3", "4");
  }
}
