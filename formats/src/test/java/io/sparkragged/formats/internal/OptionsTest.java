package io.sparkragged.formats.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class OptionsTest {
  private static final List<String> KNOWN =
      List.of("compression", "batchRows", "sep", "fixedSize.", "parquet.page.size.row.check.min");

  @ParameterizedTest
  @CsvSource({
    "compresion, compression",
    "compression_type, compression",
    "batch_rows, batchRows",
    "batch.rows, batchRows",
    "separator, sep",
    "fixSize.items, fixedSize.NAME",
    "fixedSize, fixedSize.NAME",
    "recursive, recursiveFileLookup",
    "mergeShema, mergeSchema",
    "parquet.page.size.row.chek.min, parquet.page.size.row.check.min"
  })
  void namesTheNearestOption(String typed, String meant) {
    assertThatThrownBy(() -> Options.requireKnown("f", List.of(typed), KNOWN))
        .hasMessage("f has no option '%s'; did you mean '%s'?", typed, meant);
  }

  @Test
  void passesWhatIsNoMisspelling() {
    String names =
        "BATCHROWS fixedsize.a.b __partition_columns fs.s3a.endpoint serialization.format owner"
            + " parquet.page.size.row.check.max maxFilesPerTrigger";
    assertThatCode(() -> Options.requireKnown("f", List.of(names.split(" ")), KNOWN))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({"ragged-arrow, truncateTime", "ragged-tfrecord, inferScalar"})
  void sourcesCheckReadsAndWrites(
      String format, String typed, SparkSession spark, @TempDir Path dir) {
    String path = dir.resolve("out").toString();
    assertThatThrownBy(
            () -> spark.range(3).write().format(format).option("compresion", "x").save(path + 2))
        .hasMessageContaining("did you mean 'compression'");
    spark.range(3).selectExpr("id", "id p").write().format(format).partitionBy("p").save(path);
    assertThat(spark.read().format(format).option("basePath", path).load(path).count())
        .isEqualTo(3);
    DataFrameReader reader = spark.read().format(format).option(typed, true);
    assertThatThrownBy(() -> reader.load(path)).hasMessageContaining(typed + "s'?");
    assertThatThrownBy(() -> reader.schema("id long").load(path).count())
        .hasMessageContaining(typed + "s'?");
  }
}
