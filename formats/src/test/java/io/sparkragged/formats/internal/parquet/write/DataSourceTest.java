package io.sparkragged.formats.internal.parquet.write;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sparkragged.formats.internal.parquet.RaggedParquetFileFormat;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The data source as users meet it. */
@ExtendWith(LocalSpark.class)
class DataSourceTest {
  private static final String FORMAT = "ragged-parquet";

  @TempDir Path folder;

  private static Dataset<Row> lists(SparkSession spark, int rows) {
    return spark
        .range(0, rows, 1, 1)
        .selectExpr("id", "int(id % 3) AS kind", "sequence(id, id + id % 9) AS `the items`");
  }

  private String path() {
    return folder.resolve("out").toString();
  }

  private List<Path> parts() throws IOException {
    return ParquetFiles.parts(Path.of(path()));
  }

  @Test
  void partitionsAndLimitsFiles(SparkSession spark) throws IOException {
    Dataset<Row> rows = lists(spark, 300);
    rows.write().format(FORMAT).partitionBy("kind").option("maxRecordsPerFile", 40).save(path());

    assertThat(parts()).hasSize(9);
    assertThat(parts().get(0).toString()).contains("kind=0").endsWith(".snappy.parquet");
    assertThat(ParquetFiles.isPaged(parts().get(0))).isTrue();
    assertThat(Path.of(path(), "_SUCCESS")).exists();
    Dataset<Row> back = spark.read().format(FORMAT).load(path());
    assertThatDataFrame(back.select("id", "kind", "the items").orderBy("id")).isEqualTo(rows);
  }

  @Test
  void keepsSaveModesAndWritesEmptyResults(SparkSession spark) {
    lists(spark, 5).write().format(FORMAT).save(path());
    assertThatThrownBy(() -> lists(spark, 6).write().format(FORMAT).save(path()))
        .isInstanceOf(AnalysisException.class);
    lists(spark, 7).write().format(FORMAT).mode("ignore").save(path());
    lists(spark, 8).write().format(FORMAT).mode("append").save(path());
    assertThat(spark.read().parquet(path()).count()).isEqualTo(13);

    lists(spark, 0).write().format(FORMAT).mode("overwrite").save(path());
    assertThat(spark.read().parquet(path()).count()).isZero();
    assertThat(spark.read().parquet(path()).columns()).containsExactly("id", "kind", "the items");
  }

  @Test
  void writesBucketedTables(SparkSession spark) throws IOException {
    Dataset<Row> rows = lists(spark, 100);
    rows.write().format(FORMAT).option("path", path()).bucketBy(4, "id").saveAsTable("bucketed");
    try {
      assertThat(parts()).hasSize(4);
      assertThat(ParquetFiles.isPaged(parts().get(0))).isTrue();
      assertThatDataFrame(spark.table("bucketed").where("id = 42"))
          .isEqualTo(rows.where("id = 42"));
    } finally {
      spark.sql("DROP TABLE bucketed");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "parquet.writer.version, v2",
    "parquet.bloom.filter.enabled#id, true",
    "parquet.some.later.feature, on",
    "spark.sql.parquet.writeLegacyFormat, true"
  })
  void leavesOtherSettingsToSpark(String key, String value, SparkSession spark) throws IOException {
    spark.conf().set(key, value);
    lists(spark, 50).write().format(FORMAT).save(path());

    assertThat(ParquetFiles.isPaged(parts().get(0))).isFalse();
    assertThatDataFrame(spark.read().parquet(path())).isEqualTo(lists(spark, 50));
  }

  @Test
  void leavesVariantsToSpark(SparkSession spark) throws IOException {
    assumeTrue(spark.catalog().functionExists("parse_json"));
    spark.sql("SELECT 1 AS id, array(parse_json('[7]')) AS v").write().format(FORMAT).save(path());

    assertThat(ParquetFiles.isPaged(parts().get(0))).isFalse();
    assertThat(spark.read().parquet(path()).selectExpr("to_json(v[0])").first().getString(0))
        .isEqualTo("[7]");
  }

  @Test
  void keepsFieldIds(SparkSession spark) throws IOException {
    Metadata id = new MetadataBuilder().putLong("parquet.field.id", 7).build();
    lists(spark, 5).withMetadata("the items", id).write().format(FORMAT).save(path());

    MessageType schema = ParquetFiles.footer(parts().get(0)).getFileMetaData().getSchema();
    assertThat(schema.getType("the items").getId().intValue()).isEqualTo(7);
  }

  @Test
  void honoursTheSizesOfRowGroupsAndPages(SparkSession spark) throws IOException {
    lists(spark, 20_000)
        .write()
        .format(FORMAT)
        .option("compression", "none")
        .option("parquet.enable.dictionary", false)
        .option("parquet.block.size", 200_000)
        .option("parquet.page.size", 30_000)
        .save(path());

    try (ParquetFileReader reader = ParquetFiles.reader(parts().get(0))) {
      List<BlockMetaData> groups = reader.getRowGroups();
      assertThat(groups.subList(0, groups.size() - 1))
          .isNotEmpty()
          .allSatisfy(group -> assertThat(group.getCompressedSize()).isBetween(180_000L, 201_000L));
      OffsetIndex pages = reader.readOffsetIndex(groups.get(0).getColumns().get(2));
      assertThat(pages.getCompressedPageSize(0)).isBetween(27_000, 33_000);
    }
  }

  @Test
  void openWritersShareTheHeap(SparkSession spark) throws IOException {
    Dataset<Row> rows = spark.range(0, 500_000, 1, 1).selectExpr("xxhash64(id)");
    rows.write().format(FORMAT).option("parquet.memory.pool.ratio", 1e-6).save(path());

    assertThat(ParquetFiles.footer(parts().get(0)).getBlocks()).hasSize(4);
  }

  @Test
  void aDamagedPageFailsItsChecksum(SparkSession spark) throws IOException {
    lists(spark, 1000).write().format(FORMAT).option("compression", "none").save(path());
    byte[] bytes = Files.readAllBytes(parts().get(0));
    bytes[100] ^= 1;
    Path damaged = Files.write(folder.resolve("damaged"), bytes);

    try (ParquetFileReader reader = ParquetFiles.reader(damaged)) {
      assertThatThrownBy(reader::readNextRowGroup).hasMessageContaining("CRC");
    }
  }

  @Test
  void aFailedTaskLeavesNoFile(SparkSession spark) throws IOException {
    Dataset<Row> rows = lists(spark, 100).where("assert_true(id < 90, 'bad row') IS NULL");

    assertThatThrownBy(() -> rows.write().format(FORMAT).save(path()))
        .hasStackTraceContaining("bad row");
    assertThat(parts()).isEmpty();
  }

  @Test
  void refusesANullThatTheSchemaForbids(SparkSession spark) throws IOException {
    StructType schema =
        new StructType().add("items", DataTypes.createArrayType(DataTypes.LongType, false));
    Path file = folder.resolve("file");
    OutputWriter writer =
        ParquetFiles.open(spark, new RaggedParquetFileFormat(), schema, Map.of(), file);
    InternalRow row =
        new GenericInternalRow(new Object[] {new GenericArrayData(new Object[] {1L, null})});

    assertThatThrownBy(() -> writer.write(row))
        .hasMessageContaining("column items has a NULL at list depth 1");
    writer.close();
    assertThatThrownBy(() -> ParquetFiles.footer(file)).hasMessageContaining("not a Parquet file");
  }

  /** Pages of the default size, which the random files are too small to fill. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pmod(h, 4)",
        "pmod(h, 50000)",
        "pmod(h, 1000000)",
        "if(pmod(h, 9) = 0, NULL, pmod(h, 1000000000))",
        "pmod(xxhash64(id, i div 3), 1000000)",
        "if(id < 5000, pmod(h, 100), h)",
        "id * 100 + i",
        "int((id * 50 + i) % 30000)",
        "float(h)",
        "h > 0",
        "concat('word ', pmod(h, 3000))",
        "hex(h)"
      })
  void isAboutAsSmallAsSparks(String element, SparkSession spark) throws IOException {
    String list = "transform(sequence(0, pmod(hash(id), 100)), i -> %s) AS list";
    Dataset<Row> rows =
        spark
            .range(0, 8000, 1, 1)
            .selectExpr(list.formatted(element.replaceAll("\\bh\\b", "xxhash64(id, i)")));
    Path sparkOutput = folder.resolve("sparks");
    rows.write().parquet(sparkOutput.toString());
    DataFrameReader reader = spark.read().schema(rows.schema());
    reader.parquet(sparkOutput.toString()).write().format(FORMAT).save(path());

    assertThat(Files.size(parts().get(0)))
        .isLessThan(Files.size(ParquetFiles.parts(sparkOutput).get(0)) * 105 / 100);
    assertThat(hashes(reader.parquet(path())))
        .isEqualTo(hashes(reader.parquet(sparkOutput.toString())));
  }

  private static List<Row> hashes(Dataset<Row> rows) {
    return rows.selectExpr("xxhash64(list, size(list))").collectAsList();
  }

  @Test
  void theBoundsOfLongStringsCountTowardsARowGroup(SparkSession spark) {
    spark
        .range(0, 200, 1, 1)
        .selectExpr("repeat(string(id % 1), 500000)  AS text")
        .write()
        .format(FORMAT)
        .option("parquet.block.size", 2 << 20)
        .save(path());
    // A task gets the row groups that lie in its part of the file.
    spark.conf().set("spark.sql.files.maxPartitionBytes", 20_000);
    assertThat(
            spark
                .read()
                .parquet(path())
                .selectExpr("spark_partition_id()", "length(text)")
                .distinct()
                .count())
        .isGreaterThan(1);
  }
}
