package io.sparkragged.formats.internal.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code test_parquet_writer.py} opens such files with other readers. */
@ExtendWith(LocalSpark.class)
class CodecsTest {
  private static final String FORMAT = "ragged-parquet";

  @TempDir Path folder;

  /** Version 2 goes to Spark's writer. */
  @ParameterizedTest
  @CsvSource({"compression, v1", "parquet.compression, v2"})
  void lz4IsWrittenWithoutHadoopsFraming(String option, String version, SparkSession spark)
      throws IOException {
    Dataset<Row> rows =
        spark
            .range(0, 6000, 1, 1)
            .selectExpr(
                "sequence(id * 20, id * 20 + 19) items",
                "array(repeat(string(id % 900), 20)) words",
                "repeat(string(id % 900), 20) word",
                "struct(id) other");
    String path = folder + "/out";
    rows.write()
        .format(FORMAT)
        .option(option, "lz4")
        .option("parquet.writer.version", version)
        .save(path);

    Dataset<Row> read = spark.read().format(FORMAT).load(path);
    org.apache.hadoop.fs.Path file = new org.apache.hadoop.fs.Path(read.inputFiles()[0]);
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromPath(file, new Configuration()))) {
      assertThat(reader.getRowGroups().get(0).getColumns())
          .map(chunk -> chunk.getCodec())
          .containsOnly(CompressionCodecName.LZ4_RAW);
    }
    List<Row> expected = rows.collectAsList();
    assertThat(read.collectAsList()).isEqualTo(expected);
    assertThat(spark.read().parquet(path).collectAsList()).isEqualTo(expected);
    assertThat(read.where("word = repeat('7', 20)").count()).isEqualTo(7);
  }

  @Test
  void lzoIsRefused(SparkSession spark) {
    assertThatThrownBy(
            () ->
                spark
                    .range(1)
                    .write()
                    .format(FORMAT)
                    .option("compression", "lzo")
                    .save(folder + "/out"))
        .hasMessageContaining("cannot open the compression lzo");
  }
}
