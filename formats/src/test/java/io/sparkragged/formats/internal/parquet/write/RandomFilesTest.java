package io.sparkragged.formats.internal.parquet.write;

import static io.sparkragged.formats.internal.parquet.write.RandomTable.pick;
import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.formats.internal.parquet.RaggedParquetFileFormat;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.hadoop.ColumnIndexValidator;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random schemas, data and settings. {@code -Dseeds=N} tries more of them. */
@ExtendWith(LocalSpark.class)
class RandomFilesTest {
  private static final String TIMESTAMP_TYPE = "spark.sql.parquet.outputTimestampType";

  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 12));
  }

  static IntStream manySeeds() {
    return IntStream.range(1000, 1000 + 3 * Integer.getInteger("seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void bothOfSparksReadersGetTheRowsBack(int seed, SparkSession spark) throws IOException {
    Random random = new Random(seed * Dictionary.HASH_MULTIPLIER);
    RandomTable table = RandomTable.of(random, 1 + random.nextInt(1500));
    Map<String, String> options = smallPages(random);
    options.put("parquet.block.size", pick(random, List.of("20000", "200000", "100000000")));
    Path file = write(spark, new RaggedParquetFileFormat(), table, options);

    assertThat(ColumnIndexValidator.checkContractViolations(ParquetFiles.input(file))).isEmpty();
    List<Column> filters = filters(table, random);
    List<Row> expected = new ArrayList<>(table.rows());
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    Dataset<Row> written =
        spark
            .read()
            .schema(table.schema())
            .option("parquet.page.verify-checksum.enabled", true)
            .parquet(file.toString());
    Dataset<Row> original = spark.createDataFrame(table.rows(), table.schema());
    for (Column filter : filters) {
      expected.addAll(original.where(filter).collectAsList());
    }
    for (boolean vectorized : new boolean[] {true, false}) {
      spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
      Dataset<Row> all = filters.stream().map(written::where).reduce(written, Dataset::union);
      assertThatDataFrame(all).hasRows(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("manySeeds")
  void theFooterSaysWhatSparksWould(int seed, SparkSession spark) throws IOException {
    Random random = new Random(seed * Dictionary.HASH_MULTIPLIER);
    RandomTable table = RandomTable.of(random, 1 + random.nextInt(600));
    spark
        .conf()
        .set(
            TIMESTAMP_TYPE, pick(random, List.of("INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS")));
    Map<String, String> options = seed % 2 == 0 ? smallPages(random) : Map.of();
    Path ours = write(spark, new RaggedParquetFileFormat(), table, options);
    Path sparkOutput = write(spark, new ParquetFileFormat(), table, options);

    assertThat(ParquetFiles.isPaged(ours)).isTrue();
    assertThat(ParquetFiles.isPaged(sparkOutput)).isFalse();
    assertThat(describe(ours)).isEqualTo(describe(sparkOutput));
    assertThat(ColumnIndexValidator.checkContractViolations(ParquetFiles.input(ours))).isEmpty();
    if (options.isEmpty()) {
      assertThat(Files.size(ours)).isLessThan(Files.size(sparkOutput) * 105 / 100);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"INT96", "TIMESTAMP_MICROS", "TIMESTAMP_MILLIS"})
  void oldTimesAreKeptRebasedOrRefusedAsBySpark(String type, SparkSession spark)
      throws IOException {
    spark.conf().set(TIMESTAMP_TYPE, type);
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    Dataset<Row> times =
        spark
            .range(-300, 100, 1, 1)
            .selectExpr(
                "id",
                "date_from_unix_date(int(id * 2003)) AS day",
                "array(struct(timestamp_micros(id * 190000000000007) AS at)) AS distinct",
                "array(timestamp_micros(id % 3 * 19000000000000007), NULL) AS repeated");
    RandomTable table = new RandomTable(times.schema(), times.collectAsList());
    for (String mode : List.of("CORRECTED", "LEGACY", "EXCEPTION")) {
      spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", mode);
      spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", mode);
      if (mode.equals("EXCEPTION")) {
        assertThatThrownBy(() -> write(spark, new RaggedParquetFileFormat(), table, Map.of()))
            .hasMessageContaining("WRITE_ANCIENT_DATETIME");
      } else {
        Path ours = write(spark, new RaggedParquetFileFormat(), table, Map.of());
        Path sparkOutput = write(spark, new ParquetFileFormat(), table, Map.of());
        assertThat(describe(ours)).isEqualTo(describe(sparkOutput));
        assertThatDataFrame(spark.read().parquet(ours.toString()))
            .hasRows(spark.read().parquet(sparkOutput.toString()).collectAsList());
        Files.delete(ours);
        Files.delete(sparkOutput);
      }
    }
  }

  private static Map<String, String> smallPages(Random random) {
    return new HashMap<>(
        Map.of(
            "compression", pick(random, List.of("snappy", "none", "zstd", "gzip", "lz4_raw")),
            "parquet.page.size", pick(random, List.of("64", "1000", "30000")),
            "parquet.page.size.row.check.min", pick(random, List.of("1", "7", "100")),
            "parquet.page.row.count.limit", pick(random, List.of("8", "129", "20000")),
            "parquet.dictionary.page.size", pick(random, List.of("100", "2000", "1000000")),
            "parquet.enable.dictionary", String.valueOf(random.nextInt(5) > 0)));
  }

  /** Filters that skip row groups and pages. The columns c0 and c1 are never lists. */
  private static List<Column> filters(RandomTable table, Random random) {
    Row sample = pick(random, table.rows());
    List<Column> filters = new ArrayList<>();
    filters.add(col("id").between(sample.getLong(0), sample.getLong(0) + 20));
    filters.add(col("c0").isNull());
    // With any writer, Spark's push-down takes -0.0 for less than 0.0.
    if (!(sample.get(1) instanceof Number number && number.doubleValue() == 0)) {
      filters.add(col("c0").equalTo(lit(sample.get(1))));
    }
    Column bound = lit(sample.get(2));
    filters.add(random.nextBoolean() ? col("c1").gt(bound) : col("c1").lt(bound));
    return filters;
  }

  private Path write(
      SparkSession spark, ParquetFileFormat format, RandomTable table, Map<String, String> options)
      throws IOException {
    Path file = folder.resolve(format.shortName() + ".parquet");
    ParquetFiles.write(ParquetFiles.open(spark, format, table.schema(), options, file), table);
    return file;
  }

  private static List<Object> describe(Path file) throws IOException {
    ParquetMetadata footer = ParquetFiles.footer(file);
    List<Object> facts = new ArrayList<>();
    facts.add(footer.getFileMetaData().getSchema());
    facts.add(footer.getFileMetaData().getKeyValueMetaData());
    for (BlockMetaData group : footer.getBlocks()) {
      facts.add(group.getRowCount());
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        facts.add(
            List.of(
                chunk.getPath(),
                chunk.getCodec(),
                chunk.getValueCount(),
                chunk.getStatistics(),
                chunk.getColumnIndexReference() != null,
                chunk.getOffsetIndexReference() != null));
      }
    }
    return facts;
  }
}
