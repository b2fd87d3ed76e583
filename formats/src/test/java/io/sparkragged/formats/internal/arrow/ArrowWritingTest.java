package io.sparkragged.formats.internal.arrow;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.formats.internal.parquet.write.RandomTable;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes files, and reads them back with the data source and with Arrow's own reader. */
@ExtendWith(LocalSpark.class)
class ArrowWritingTest {
  private static final String FORMAT = "ragged-arrow";

  @TempDir Path folder;

  private String path() {
    return folder.resolve("out").toString();
  }

  private List<Path> parts() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".arrow")).toList();
    }
  }

  private <T> List<T> eachBatch(Function<VectorSchemaRoot, T> describe) throws IOException {
    List<T> found = new ArrayList<>();
    try (RootAllocator allocator = new RootAllocator();
        ArrowFileReader file =
            new ArrowFileReader(Files.newByteChannel(parts().get(0)), allocator)) {
      while (file.loadNextBatch()) {
        found.add(describe.apply(file.getVectorSchemaRoot()));
      }
    }
    return found;
  }

  @ParameterizedTest
  @CsvSource({"none, true", "lz4, false", "zstd, true"})
  void randomTablesComeBackFromSplitFiles(String codec, boolean batches, SparkSession spark) {
    RandomTable table = RandomTable.of(new Random(codec.hashCode()), 1500);
    spark
        .createDataFrame(table.rows(), table.schema())
        .write()
        .format(FORMAT)
        .option("compression", codec)
        .option("batchRows", 333)
        .save(path());
    spark.conf().set("spark.sql.codegen.wholeStage", batches);
    spark.conf().set("spark.sql.files.maxPartitionBytes", 100_000);
    assertThatDataFrame(spark.read().format(FORMAT).load(path()))
        .inAnyOrder()
        .hasRows(table.rows());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void keepsPartitionsAndUnusualTypes(boolean batches, SparkSession spark) throws IOException {
    Dataset<Row> rows =
        spark
            .range(0, 9, 1, 1)
            .selectExpr(
                "id",
                "make_ym_interval(1, int(id)) AS months",
                "array(make_dt_interval(int(id))) AS spans",
                "array(named_struct('none', NULL, 'empty', struct())) AS `odd, one`",
                "array(array(array(id)), array()) AS deep",
                "nullif(int(id % 3), 0) AS kind");
    rows.write().format(FORMAT).partitionBy("kind").save(path());
    assertThat(parts()).hasSize(3);
    spark.conf().set("spark.sql.codegen.wholeStage", batches);
    Dataset<Row> back = spark.read().format(FORMAT).load(path());
    assertThatDataFrame(back).inAnyOrder().isEqualTo(rows);
    assertThat(back.where("kind = 1").count()).isEqualTo(3);
  }

  @Test
  void boundsBatchesByBytes(SparkSession spark) throws IOException {
    spark
        .range(0, 12, 1, 1)
        .selectExpr("sequence(id, id + 299999) AS items")
        .write()
        .format(FORMAT)
        .save(path());
    assertThat(eachBatch(VectorSchemaRoot::getRowCount)).containsExactly(4, 4, 4);
    Dataset<Row> back = spark.read().format(FORMAT).load(path());
    assertThat(back.where("items = sequence(items[0], items[0] + 299999)").count()).isEqualTo(12);
  }

  @Test
  void writesFixedSizeListsWithTheirNulls(SparkSession spark) throws IOException {
    Dataset<Row> grids =
        spark
            .sql(
                "VALUES (array(array(1, 2, 3), NULL)), (NULL), (array(array(4, NULL, 6), array(7, 8, 9)))")
            .toDF("The Grid")
            .coalesce(1);
    grids.write().format(FORMAT).option("fixedSize.The Grid", "2x3").save(path());
    assertThat(eachBatch(batch -> batch.getSchema() + " " + batch.getVector(0).getObject(2)))
        .singleElement()
        .asString()
        .contains("The Grid: FixedSizeList(2)<element: FixedSizeList(3)<", "[[4,null,6],[7,8,9]]");
    assertThatDataFrame(spark.read().format(FORMAT).load(path())).isEqualTo(grids);
  }

  @Test
  void writesZerosUnderNullsAndAnOffsetForNoLists(SparkSession spark) throws IOException {
    // The second batch is gathered in the memory of the first.
    spark
        .sql("VALUES (-1L, true, array(array(1))), (NULL, NULL, array())")
        .coalesce(1)
        .write()
        .format(FORMAT)
        .option("batchRows", 1)
        .save(path());

    assertThat(eachBatch(batch -> batch.getVector(0).getDataBuffer().getLong(0)))
        .containsExactly(-1L, 0L);
    assertThat(eachBatch(batch -> (int) batch.getVector(1).getDataBuffer().getByte(0)))
        .containsExactly(1, 0);
    assertThat(
            eachBatch(
                batch ->
                    batch.getVector(2).getChildrenFromFields().get(0).getOffsetBuffer().capacity()))
        .containsExactly(2L * Integer.BYTES, (long) Integer.BYTES);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "fixedSize.items | 1 | column 'items' has a list of 2 entries, but its fixedSize is 1",
        "fixedSize.items | 1x1 | at most one length for each array in array<bigint>",
        "fixedSize.items | 0 | a positive length",
        "fixedSize.items | 999999999 | spark.ragged.maxRowElements",
        "fixedSize.itmes | 1 | must name one of the columns [items]",
        "compression | gzip | none, lz4 or zstd",
        "batchRows | -1 | a positive whole number"
      })
  void refusesWrongOptionsAndLeavesNoFile(
      String name, String value, String message, SparkSession spark) throws IOException {
    Dataset<Row> rows = spark.range(0, 2, 1, 1).selectExpr("sequence(0, id) AS items");
    assertThatThrownBy(() -> rows.write().format(FORMAT).option(name, value).save(path()))
        .hasStackTraceContaining(message);
    assertThat(parts()).isEmpty();
  }
}
