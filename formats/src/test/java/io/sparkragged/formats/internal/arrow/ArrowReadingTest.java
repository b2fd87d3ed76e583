package io.sparkragged.formats.internal.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads files of pyarrow and Polars, which {@code arrow_samples.py} writes. */
@ExtendWith(LocalSpark.class)
class ArrowReadingTest {
  private static DataFrameReader reader(SparkSession spark) {
    return spark.read().format("ragged-arrow");
  }

  private static String sample(String name) {
    return Path.of("src/test/resources/arrow", name).toAbsolutePath().toString();
  }

  private static String text(Dataset<Row> rows) {
    return rows.collectAsList().toString().replaceAll("ArraySeq|WrappedArray", "");
  }

  @Test
  void readsTheLayoutsThatSparkLacks(SparkSession spark) {
    Dataset<Row> rows =
        reader(spark)
            .load(sample("pyarrow-lz4.arrows"))
            .select("uint8", "uint64", "half", "string_view", "fixed_list", "words", "coded_list");
    assertThat(rows.queryExecution().executedPlan().toString()).contains("Batched: true");
    assertThat(text(rows))
        .isEqualTo(
            "[[128,9223372036854775808,1.5,,(1, 2),(x, y, x),(9223372036854775807)], "
                + "[null,null,null,null,null,null,null], "
                + "[0,0,-65504.0,twelve bytes,(3, null),(),null], "
                + "[1,1,5.9604645E-8,thirteen byté,(5, 6),(null),(1, 2, 3)], "
                + "[255,18446744073709551615,Infinity,a text that no view can hold inline,(7, 8),(z),(1, 2, 3)]]");
  }

  @Test
  void followsAStreamsDictionariesInEverySplit(SparkSession spark) {
    spark.conf().set("spark.sql.files.maxPartitionBytes", 200);
    Dataset<Row> words = reader(spark).load(sample("dictionaries.arrows"));
    assertThat(words.rdd().getNumPartitions()).isGreaterThan(3);
    assertThat(text(words)).isEqualTo("[[a], [b], [c], [a], [z], [z]]");
  }

  @Test
  void takesTheUsersSchema(SparkSession spark) {
    String schema =
        "INT8 bigint, single double, absent array<int>, struct struct<gone:string,N:int>,"
            + " nothing date, instant_ms bigint, decimal32 decimal(20,3)";
    assertThat(text(reader(spark).schema(schema).load(sample("pyarrow.arrow")).limit(1)))
        .isEqualTo("[[-128,1.5,null,[null,1],null,1709168523000,1.250]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "pyarrow.arrow | uint64 bigint | 9223372036854775808, which is outside the range of bigint",
        "pyarrow.arrow | uint8 tinyint | 128, which is outside the range of tinyint",
        "pyarrow.arrow | double float | column 'double' holds double, which cannot be read as float",
        "pyarrow.arrow | decimal64 decimal(18,1) | 1.25, which does not fit in decimal(18,1)",
        "awkward.arrow | nanos timestamp | -1, which is finer than timestamp can hold",
        "awkward.arrow | far timestamp | outside the range of timestamp",
        "awkward.arrow | wide decimal(38,0) | does not fit in decimal(38,0)",
        "awkward.arrow | list_view array<int> | holds Arrow's list view"
      })
  void neverChangesAValue(String file, String schema, String message, SparkSession spark) {
    assertThatThrownBy(() -> reader(spark).schema(schema).load(sample(file)).collectAsList())
        .rootCause()
        .hasMessageContainingAll(file, message);
  }

  @Test
  void readsPastColumnsThatItRefuses(SparkSession spark) {
    String path = sample("awkward.arrow");
    Dataset<Row> all = reader(spark).load(path);
    assertThat(text(all.select("id"))).isEqualTo("[[1], [2]]");
    assertThatThrownBy(() -> all.select("id", "union").collectAsList())
        .rootCause()
        .hasMessageContaining("column 'union' holds Arrow's union");
    Dataset<Row> rows =
        reader(spark).schema("id long, nanos timestamp").option("truncateTimes", true).load(path);
    assertThat(text(rows.selectExpr("id", "unix_micros(nanos)"))).isEqualTo("[[1,-1], [2,1]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"legacy.arrow", "legacy.arrows"})
  void readsTheFormatBeforeVersionOne(String name, SparkSession spark) {
    Dataset<Row> rows = reader(spark).load(sample(name));
    assertThat(rows.columns()).containsExactly("union", "twice", "id");
    assertThat(text(rows.select("id"))).isEqualTo("[[1], [2]]");
    assertThatThrownBy(() -> rows.select("twice").collectAsList())
        .rootCause()
        .hasMessageContaining("2 columns match the name 'twice'");
  }

  @Test
  void skipsCorruptFilesOnlyWhenAsked(SparkSession spark, @TempDir Path folder) throws IOException {
    byte[] whole = Files.readAllBytes(Path.of(sample("polars-zstd.arrow")));
    Files.write(folder.resolve("a.arrow"), Arrays.copyOf(whole, 500));
    Files.write(folder.resolve("b.arrow"), whole);
    assertThatThrownBy(() -> reader(spark).load(folder.toString()))
        .hasMessageContainingAll("a.arrow", "offset 490", "truncated");
    assertThat(reader(spark).option("ignoreCorruptFiles", true).load(folder.toString()).count())
        .isEqualTo(5);
  }
}
