package io.sparkragged.formats.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples are made by make.py, which lies beside them. */
@ExtendWith(LocalSpark.class)
class OtherWritersTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"batches", "off heap", "rows"})
  void readsEachTypeWithItsMeaning(String mode, SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    spark.conf().set("spark.sql.columnVector.offheap.enabled", mode.equals("off heap"));
    spark.conf().set("spark.sql.parquet.enableVectorizedReader", !mode.equals("rows"));
    Dataset<Row> rows = reader(spark).load(sample("types"));
    assertThat(rows.schema().catalogString())
        .isEqualTo(
            "struct<id:bigint,local:timestamp_ntz,zoned:timestamp,points:array<struct<at:timestamp_ntz,name:string,wait:I>>,"
                .concat(
                    "waits:map<string,I>,wait:I,clock:I,half:float,halves:array<float>,u8:smallint,u32:array<bigint>,")
                .concat("u64:decimal(20,0),uuid:binary,wide:decimal(38,0)>")
                .replace("I", "interval day to second"));
    String[] times = {"1970-01-01 00:16:40.000001", null, "1969-12-31 23:59:59.999999"};
    assertThat(texts(rows, "local")).containsExactly(times);
    assertThat(texts(rows, "zoned")).containsExactly(times);
    assertThat(texts(reader(spark).load(sample("int96")), "zoned")).containsExactly(times);
    assertThat(texts(rows, "points"))
        .containsExactly(
            "[{1970-01-01 00:00:00.000002, a, INTERVAL '0 00:00:00.003' DAY TO SECOND}, null]",
            "[]",
            null);
    assertThat(texts(rows, "waits"))
        .containsExactly("{k -> INTERVAL '0 00:00:07' DAY TO SECOND}", null, "{}");
    assertThat(texts(rows, "cast(wait AS decimal(9,6))"))
        .containsExactly("0.000005", null, "-0.000002");
    assertThat(texts(rows, "cast(clock AS decimal(9,1))")).containsExactly("1.5", null, "0.0");
    assertThat(texts(rows, "array(array(half), halves)"))
        .containsExactly("[[1.5], [0.5, 2.0]]", "[[-0.25], []]", "[[65504.0], [3.0]]");
    assertThat(texts(rows, "struct(u8, u32, u64, length(uuid))"))
        .containsExactly(
            "{255, [4294967295], 18446744073709551615, 16}",
            "{0, null, 1, null}",
            "{null, [], null, null}");
  }

  @Test
  void givesTheDigitsThatATimestampLacksOrRefusesToLoseThem(SparkSession spark) throws IOException {
    for (String file : List.of(sample("types"), sample("int96"))) {
      assertThat(texts(reader(spark).option("nanosecondsPrefix", "ns_").load(file), "ns_zoned"))
          .containsExactly("999", null, "999");
      assertThat(texts(reader(spark).schema("zoned bigint").load(file), "zoned"))
          .containsExactly("1000000001999", null, "-1");
      Dataset<Row> strict = reader(spark).option("truncateTimes", false).load(file);
      assertThat(texts(strict, "id")).containsExactly("1", "2", "3");
      assertThatThrownBy(() -> texts(strict, "zoned"))
          .hasStackTraceContaining("column 'zoned' holds nanoseconds");
    }
  }

  @Test
  void filtersByTheValuesThatItGives(SparkSession spark) throws IOException {
    Dataset<Row> rows = reader(spark).load(sample("types"));
    String time = " timestamp_ntz'1970-01-01 00:16:40.000001'";
    Map.of(
            "local =" + time,
            List.of("1"),
            "local <=" + time,
            List.of("1", "3"),
            "local <" + time,
            List.of("3"),
            "local >=" + time,
            List.of("1"),
            "local < timestamp_ntz'9999-01-01'",
            List.of("1", "3"),
            "wait = INTERVAL '0 00:00:00.000005' DAY TO SECOND",
            List.of("1"),
            "half > 2 AND id > 1",
            List.of("3"),
            "u64 > 1",
            List.of("1"))
        .forEach(
            (filter, ids) -> assertThat(texts(rows.where(filter), "id")).as(filter).isEqualTo(ids));
  }

  @Test
  void readsTheEncodingsOfVersionTwo(SparkSession spark) throws IOException {
    Dataset<Row> duck = reader(spark).load(sample("duckdb-v2"));
    String expected =
        "x = id / 4 AND xs = array(id / 2, NULL) AND ids = array(id, -id) AND words = array('word' || id)"
            + " AND wait = make_dt_interval(0, int(id))";
    assertThat(texts(duck, expected)).hasSize(300).containsOnly("true");
    spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 32);
    Dataset<Row> split = reader(spark).load(sample("split"));
    assertThat(texts(split, "x = id / 4 AND xs = array(id, NULL)"))
        .hasSize(300)
        .containsOnly("true");
    assertThat(
            texts(
                split.where("id IN (70, 260)").selectExpr("x", "xs", "_metadata.row_index"),
                "struct(x, xs, row_index)"))
        .containsExactly("{17.5, [70, null], 70}", "{65.0, [260, null], 260}");
  }

  @Test
  void namesAColumnThatItCannotReadAndDoesNotCallThatDamage(SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.files.ignoreCorruptFiles", true);
    assertThatThrownBy(() -> texts(reader(spark).load(sample("duckdb-v2")), "months"))
        .hasStackTraceContaining("column 'months' holds an interval with months");
    assertThatThrownBy(() -> texts(reader(spark).load(sample("types")), "wide"))
        .hasStackTraceContaining("which does not fit in decimal(38,0)");
    assertThatThrownBy(() -> texts(reader(spark).load(sample("brotli")), "id"))
        .hasStackTraceContaining("column 'id' is compressed with BROTLI");
  }

  @Test
  void aTableHasColumnDefaults(SparkSession spark) {
    spark.sql(
        "CREATE TABLE defaults (id int, n int DEFAULT 7) USING `ragged-parquet` LOCATION '%s'"
            .formatted(folder));
    try {
      spark.sql("INSERT INTO defaults (id) VALUES (1)");
      spark.sql("ALTER TABLE defaults ADD COLUMN ids array<int> DEFAULT array(4, 5)");
      spark.sql("INSERT INTO defaults VALUES (2, DEFAULT, array(6))");
      assertThat(texts(spark.table("defaults"), "struct(*)"))
          .containsExactlyInAnyOrder("{1, 7, [4, 5]}", "{2, 7, [6]}");
    } finally {
      spark.sql("DROP TABLE defaults");
    }
  }

  @Test
  void namesAMisspeltOption(SparkSession spark) {
    assertThatThrownBy(() -> reader(spark).option("mergeSchemas", true).load(sample("types")))
        .hasMessageContaining("did you mean 'mergeSchema'");
    assertThatThrownBy(
            () ->
                spark
                    .range(1)
                    .write()
                    .format("ragged-parquet")
                    .option("compresion", "zstd")
                    .save(folder + "/out"))
        .hasMessageContaining("did you mean 'compression'");
  }

  private static DataFrameReader reader(SparkSession spark) {
    return spark.read().format("ragged-parquet");
  }

  private String sample(String name) throws IOException {
    Path file = folder.resolve(name + ".parquet");
    try (InputStream bytes = getClass().getResourceAsStream("/parquet/" + file.getFileName())) {
      if (!Files.exists(file)) {
        Files.copy(bytes, file);
      }
    }
    return file.toString();
  }

  private static List<String> texts(Dataset<Row> rows, String expression) {
    return rows.selectExpr("cast(" + expression + " AS string)").collectAsList().stream()
        .map(row -> row.getString(0))
        .toList();
  }
}
