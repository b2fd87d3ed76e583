package io.sparkragged.formats.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code ignoreCorruptFiles} and {@code ignoreMissingFiles} pass over, and what not. */
@ExtendWith(LocalSpark.class)
class SkippedFilesTest {
  private static final String SCHEMA = "id bigint, items array<bigint>";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"ragged-arrow", "ragged-tfrecord", "ragged-parquet"})
  void onlyDamageIsCorruption(String format, SparkSession spark) throws IOException {
    Dataset<Row> row = spark.sql("SELECT 1L id, array(2L, 3L) items");
    row.write().format(format).save(folder + "/good");
    row.write().format(format).save(folder + "/bad");
    Files.writeString(folder.resolve("good/rubbish"), "This is a file of no format at all.");
    // Only the session knows the file system, and only an option the fault.
    spark.conf().set("fs.faulty.impl", FaultyFileSystem.class.getName());
    spark.conf().set("fs.faulty.impl.disable.cache", true);
    spark.conf().set("spark.sql.files.ignoreCorruptFiles", true);
    String path = "faulty:" + folder;

    for (String fault : List.of("block", "permission", "missing", "connection")) {
      assertThatThrownBy(() -> reader(spark, format, fault).load(path))
          .hasStackTraceContaining("the fault " + fault);
      assertThatThrownBy(
              () -> reader(spark, format, fault).schema(SCHEMA).load(path).collectAsList())
          .hasStackTraceContaining("the fault " + fault);
    }
    for (DataFrameReader skipping :
        List.of(
            reader(spark, format, "checksum"),
            reader(spark, format, "missing").option("ignoreMissingFiles", true))) {
      assertThat(skipping.load(path).collectAsList()).isEqualTo(row.collectAsList());
    }
    for (String misfit :
        List.of("items array<float>", "id array<bigint>, items array<array<int>>")) {
      assertThatThrownBy(
              () ->
                  spark.read().format(format).schema(misfit).load(folder + "/bad").collectAsList())
          .hasStackTraceContaining("no sign of damage");
    }
  }

  @Test
  void aValueOrTypeThatSparkLacksIsNoDamage(SparkSession spark) {
    String path = Path.of("src/test/resources/arrow/awkward.arrow").toAbsolutePath().toString();
    DataFrameReader reader = spark.read().format("ragged-arrow").option("ignoreCorruptFiles", true);

    assertThatThrownBy(() -> reader.load(path).select("union").collectAsList())
        .hasStackTraceContaining("Arrow's union");
    assertThatThrownBy(() -> reader.schema("nanos timestamp").load(path).collectAsList())
        .hasStackTraceContaining("finer than timestamp");
  }

  @Test
  void aLimitOrAnotherCodecIsNoDamage(SparkSession spark) throws IOException {
    String path = folder + "/gzip";
    spark.range(1).write().format("ragged-tfrecord").option("compression", "gzip").save(path);
    try (OutputStream out = new DeflaterOutputStream(Files.newOutputStream(folder.resolve("z")))) {
      out.write(new byte[100]);
    }
    DataFrameReader reader =
        spark
            .read()
            .format("ragged-tfrecord")
            .option("ignoreCorruptFiles", true)
            .option("maxRecordBytes", 5);

    assertThatThrownBy(() -> reader.load(folder + "/z")).hasMessageContaining("not with gzip");
    assertThatThrownBy(() -> reader.load(path)).hasMessageContaining("maxRecordBytes allows 5");
    assertThatThrownBy(() -> reader.schema("id bigint").load(path).collectAsList())
        .hasStackTraceContaining("maxRecordBytes allows 5");
  }

  private static DataFrameReader reader(SparkSession spark, String format, String fault) {
    return spark
        .read()
        .format(format)
        .option("recursiveFileLookup", true)
        .option(FaultyFileSystem.FAULT, fault);
  }
}
