package io.sparkragged.formats.internal.parquet.read;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The list reader against Spark's, on files of random shapes, encodings and page sizes. */
@ExtendWith(LocalSpark.class)
class ListReadingTest {
  private static final String FORMAT = ListReadingFormat.class.getName();
  private static final List<DataType> LEAVES =
      List.of(
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.StringType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType);

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 15));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void readsWhatSparkReads(int seed, SparkSession spark) {
    Random random = new Random(seed * 7919L);
    StructType schema = new StructType().add("id", DataTypes.IntegerType);
    for (int i = 0; i < 3; i++) {
      DataType type = LEAVES.get((seed + i) % LEAVES.size());
      for (int depth = random.nextInt(3); depth >= 0; depth--) {
        while (random.nextInt(3) == 0) {
          type =
              new StructType()
                  .add("a", LEAVES.get(random.nextInt(LEAVES.size())), random.nextBoolean())
                  .add("b", type, random.nextBoolean())
                  .add("c", DataTypes.createArrayType(DataTypes.IntegerType));
        }
        type = DataTypes.createArrayType(type, random.nextBoolean());
      }
      schema = schema.add("list" + i, type, random.nextBoolean());
    }
    int distinct = random.nextBoolean() ? 1 + random.nextInt(9) : 3000;
    List<Row> rows = new ArrayList<>();
    for (int id = random.nextInt(600); id >= 0; id--) {
      Row row = (Row) value(random, schema, false, distinct);
      rows.add(RowFactory.create(id, row.get(1), row.get(2), row.get(3)));
    }
    String calendar = random.nextBoolean() ? "LEGACY" : "CORRECTED";
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", calendar);
    spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", calendar);
    spark
        .conf()
        .set(
            "spark.sql.parquet.outputTimestampType",
            List.of("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS").get(random.nextInt(3)));
    spark
        .createDataFrame(rows, schema)
        .coalesce(1)
        .write()
        .mode("overwrite")
        .option("compression", List.of("snappy", "zstd", "none").get(seed % 3))
        .option("parquet.writer.version", seed % 4 == 3 ? "v2" : "v1")
        .option("parquet.enable.dictionary", random.nextInt(4) > 0)
        .option("parquet.dictionary.page.size", random.nextBoolean() ? 4000 : 1 << 20)
        .option("parquet.page.row.count.limit", 1 + random.nextInt(120))
        .option("parquet.block.size", random.nextBoolean() ? 20_000 : 1 << 27)
        .parquet(folder.toString());
    spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", 1 + random.nextInt(200));
    spark.conf().set("spark.sql.files.maxPartitionBytes", 100_000);
    assertSame(spark, table -> table);
    assertSame(spark, table -> table.select("list2", "list0"));
    int id = random.nextInt(rows.size());
    assertSame(
        spark, table -> table.where("id IN (%d, %d) OR id > %d".formatted(id / 4, id, id + 150)));
  }

  @Test
  void standsBesidePartitionsMetadataAndColumnsThatAFileLacks(SparkSession spark) {
    spark
        .range(50)
        .selectExpr("id % 3 AS part", "sequence(0, id) AS items", "timestamp(id) AS at", "id")
        .write()
        .mode("append")
        .partitionBy("part")
        .parquet(folder.toString());
    spark
        .range(5)
        .selectExpr("7L AS part", "timestamp(id) AS at")
        .write()
        .mode("append")
        .partitionBy("part")
        .parquet(folder.toString());
    spark.conf().set("spark.sql.parquet.mergeSchema", true);
    assertSame(spark, table -> table.selectExpr("items", "part"));
    assertSame(
        spark,
        table -> table.selectExpr("at", "items", "_metadata.row_index", "input_file_name()"));
    assertSame(spark, table -> table.where("items IS NOT NULL AND part < 2"));
    assertSame(spark, table -> table.where("at > timestamp(40)"));
    assertSame(
        spark, table -> table.where("id > 30").selectExpr("_metadata.row_index", "items", "part"));
    assertSame(spark, table -> table.where("items = array(0L, 1L)").select("items"));
  }

  @Test
  void readsSomeFieldsOfStructs(SparkSession spark) {
    spark
        .range(40)
        .selectExpr("array(struct(id AS a, nullif(id, 3) AS b, true AS c), NULL) AS events")
        .write()
        .mode("append")
        .parquet(folder.toString());
    assertSame(spark, table -> table.select("events.b"));
    for (String fields : List.of("b: bigint, a: bigint", "B: bigint", "a: bigint, lacking: int")) {
      String schema = "events array<struct<" + fields + ">>";
      assertThatDataFrame(spark.read().format(FORMAT).schema(schema).load(folder.toString()))
          .hasRows(spark.read().schema(schema).parquet(folder.toString()).collectAsList());
    }
  }

  /** The skipped pages are overwritten, so that reading one would fail. */
  @Test
  void skipsThePagesThatAFilterRulesOut(SparkSession spark) throws IOException {
    spark
        .range(0, 1000, 1, 1)
        .selectExpr("array_repeat(id, int(id % 2)) AS a", "id")
        .write()
        .mode("append")
        .option("parquet.page.row.count.limit", 100)
        .parquet(folder.toString());
    Path file;
    try (Stream<Path> files = Files.list(folder)) {
      file = files.filter(each -> each.toString().endsWith(".parquet")).findAny().orElseThrow();
    }
    byte[] bytes = Files.readAllBytes(file);
    try (ParquetFileReader reader =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
      OffsetIndex pages = reader.readOffsetIndex(reader.getRowGroups().get(0).getColumns().get(0));
      Arrays.fill(bytes, (int) pages.getOffset(2), (int) pages.getOffset(7), (byte) -1);
    }
    Files.write(file, bytes);
    Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));

    assertSame(spark, table -> table.where("id < 50 OR id > 950"));
    Dataset<Row> table = spark.read().format(FORMAT).load(folder.toString());
    assertThatThrownBy(table::collectAsList).hasMessageContaining(file.getFileName().toString());
    assertThat(secondOffset(table.where("id < 50"))).isEqualTo(0);
  }

  @Test
  void leavesOlderLayoutsToSpark(SparkSession spark) {
    spark.conf().set("spark.sql.parquet.writeLegacyFormat", true);
    spark
        .range(20)
        .selectExpr("sequence(0, id) AS a", "array(nullif(id, 3)) AS b")
        .write()
        .mode("append")
        .parquet(folder.toString());
    assertSame(spark, table -> table);
  }

  /** Only Spark's reader leaves an unused slot among the elements for an empty list. */
  @Test
  void isTheOneThatReadsAPlainFile(SparkSession spark) {
    spark
        .sql("SELECT * FROM VALUES (array()), (array(1)) AS t(a)")
        .coalesce(1)
        .write()
        .mode("append")
        .parquet(folder.toString());
    assertThat(secondOffset(spark.read().format(FORMAT).load(folder.toString()))).isEqualTo(0);
    spark.conf().set("spark.ragged.parquet.listReader", false);
    assertThat(secondOffset(spark.read().format(FORMAT).load(folder.toString()))).isEqualTo(1);
  }

  private static int secondOffset(Dataset<Row> table) {
    return table
        .queryExecution()
        .sparkPlan()
        .collectLeaves()
        .head()
        .executeColumnar()
        .toJavaRDD()
        .map(
            batch ->
                ((org.apache.spark.sql.execution.vectorized.WritableColumnVector) batch.column(0))
                    .getArrayOffset(1))
        .first();
  }

  private void assertSame(SparkSession spark, UnaryOperator<Dataset<Row>> query) {
    List<Row> expected = query.apply(spark.read().parquet(folder.toString())).collectAsList();
    assertThat(expected).isNotEmpty();
    assertThatDataFrame(query.apply(spark.read().format(FORMAT).load(folder.toString())))
        .hasRows(expected);
  }

  private static Object value(Random random, DataType type, boolean nullable, int distinct) {
    if (nullable && random.nextInt(12) == 0) {
      return null;
    } else if (type instanceof StructType struct) {
      return RowFactory.create(
          Arrays.stream(struct.fields())
              .map(field -> value(random, field.dataType(), field.nullable(), distinct))
              .toArray());
    } else if (type instanceof ArrayType list) {
      int longest = !LEAVES.contains(list.elementType()) ? 4 : random.nextInt(6) == 0 ? 90 : 5;
      return Stream.generate(() -> value(random, list.elementType(), list.containsNull(), distinct))
          .limit(random.nextInt(longest))
          .toList();
    }
    int number = random.nextInt(distinct) - 1;
    return List.<Object>of(
            number,
            number * 0x1_0000_0001L,
            number / 7f,
            number / 7d,
            number == 0 ? "" : "é" + number,
            java.sql.Date.valueOf(
                LocalDate.of(2020 - number % 9 * 200, 3, 1).plusDays(number % 99)),
            new java.sql.Timestamp(1_700_000_000_123L - number % 9 * 6_000_000_000_000L + number),
            LocalDateTime.of(2020 - number % 9 * 200, 3, 1, 0, 0).plusSeconds(number))
        .get(LEAVES.indexOf(type));
  }

  @Test
  void anErrorNamesTheFile(SparkSession spark) {
    spark.sql("SELECT 'x' AS id, array(1) AS a").write().mode("append").parquet(folder.toString());
    Dataset<Row> misread =
        spark.read().format(FORMAT).schema("id bigint, a array<int>").load(folder.toString());
    assertThatThrownBy(misread::collectAsList).hasMessageContaining(folder.toString());
  }
}
