package io.sparkragged.formats.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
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

  private StructType schema(SparkSession spark, String format) {
    return spark
        .read()
        .format(format)
        .option("recursiveFileLookup", true)
        .load(folder.toString())
        .schema();
  }
}
