package io.sparkragged.formats.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class ParquetSchemasTest {
  private static final String FORMAT = "ragged-parquet";

  @TempDir Path folder;

  @Test
  void infersWhatSparkInfersAndNamesBothFilesOfAConflict(SparkSession spark) {
    spark.sql("SELECT 1 id, 10.5 price, named_struct('x', 1) point").write().parquet(folder + "/a");
    spark
        .sql(
            "SELECT array(2) late, 2 id, 1.5 price, named_struct('y', timestamp_ntz'2024-01-01') point")
        .write()
        .parquet(folder + "/b");
    assertThat(schema(spark, FORMAT)).hasToString(schema(spark, "parquet").toString());

    spark.conf().set("spark.sql.parquet.mergeSchema", true);
    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.threshold", 1);
    assertThat(schema(spark, FORMAT)).hasToString(schema(spark, "parquet").toString());
    assertThat(schema(spark, FORMAT).fieldNames()).containsExactly("id", "price", "point", "late");

    spark.sql("SELECT 'text' late").write().parquet(folder + "/c");
    assertThatThrownBy(() -> schema(spark, FORMAT))
        .hasMessageMatching(
            "Column 'late' is string in \\S+/c/part\\S+ but array<int> in \\S+/b/.*");
  }

  /** In the file, which pyarrow wrote, all leaves but id and point.y have Arrow's null type. */
  @Test
  void readsColumnsOfOnlyNullsAsTheTypesOfOtherFiles(SparkSession spark) throws IOException {
    for (String part : List.of("p=1", "p=3")) {
      try (InputStream nulls = getClass().getResourceAsStream("/parquet/nulls.parquet")) {
        Files.copy(nulls, Files.createDirectory(folder.resolve(part)).resolve("a.parquet"));
      }
    }
    assertThat(schema(spark, FORMAT).apply("empty").dataType().simpleString())
        .isEqualTo("array<int>");
    spark
        .sql(
            "SELECT 2L id, 'a' text, array(7L) empty, array(array('b')) holes,"
                + " named_struct('x', 1.5D, 'y', 2L) point, array(named_struct('z', 1)) whole")
        .write()
        .parquet(folder + "/p=2");
    String nulls = "[1,null,[],[null],[null,5],null,%d]";
    for (String mode : List.of("batches", "off heap", "rows")) {
      spark.conf().set("spark.sql.columnVector.offheap.enabled", mode.equals("off heap"));
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", !mode.equals("rows"));
      Dataset<Row> rows =
          spark.read().format(FORMAT).option("mergeSchema", true).load(folder.toString());
      assertThat(rows.collectAsList())
          .map(row -> row.toString().replaceAll("\\w+\\(", "[").replace(')', ']'))
          .containsExactlyInAnyOrder(
              nulls.formatted(1), "[2,a,[7],[[b]],[1.5,2],[[1]],2]", nulls.formatted(3));
      assertThat(rows.where("text IS NULL AND _metadata.row_index = 0").count()).isEqualTo(2);
    }
  }

  private StructType schema(SparkSession spark, String format) {
    return spark
        .read()
        .format(format)
        .option("recursiveFileLookup", true)
        .load(folder.toString())
        .schema();
  }
}
