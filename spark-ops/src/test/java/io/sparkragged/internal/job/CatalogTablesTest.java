package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code --input-table} and {@code --output-table}, on tables of plain files. */
@ExtendWith(LocalSpark.class)
class CatalogTablesTest {
  private static final String TABLE = "shop.baskets";

  @TempDir Path folder;
  private SparkSession spark;
  private Path rows;

  @BeforeEach
  void createDatabase(SparkSession session) throws IOException {
    spark = session;
    spark.sql("CREATE DATABASE shop LOCATION '" + folder.resolve("shop") + "'");
    rows =
        Files.writeString(folder.resolve("rows.csv"), "user,item,the day\n1,9,1\n1,8,1\n2,7,2\n");
  }

  @AfterEach
  void dropDatabase() {
    spark.sql("DROP DATABASE shop CASCADE");
  }

  @Test
  void createsATableAndReadsItInTheOrderOfItsFiles() {
    assertThat(Run.transform(spark, rows, "--output-table", TABLE).assertSucceeded().lastLine())
        .startsWith("Wrote 3 rows to the table shop.baskets");

    Run run =
        Run.of(
            spark,
            "sequences",
            "--input-table",
            TABLE,
            "--where",
            "user = 1",
            "--key",
            "user",
            "--order-by",
            "the day",
            "--collect",
            "item");

    assertThat(run.table()).containsExactly("user|item", "1|[9, 8]");
    Run.transform(spark, rows, "--output-table", TABLE).assertFailed(2, "give --overwrite");
  }

  @Test
  void replacesATableOnlyByCompleteRows() {
    Run.transform(spark, rows, "--output-table", TABLE, "--partition-by", "the day")
        .assertSucceeded();

    inPlace("--with", "r=reverse_sequence(array(1), user)").assertFailed(1, "reverse_sequence");
    inPlace("--where", "user = 1").assertFailed(2, "--where leaves rows unread");
    inPlace("--select", "user,item").assertFailed(2, "partitioned by 'the day'");
    inPlace("--output-format", "json").assertFailed(2, "has the format parquet");
    assertThat(spark.table(TABLE).count()).isEqualTo(3);

    inPlace("--with", "item=array(item)", "--with", "the day=`the day` + 1").assertSucceeded();
    assertThat(Run.of(spark, "transform", "--input-table", TABLE).table())
        .containsExactlyInAnyOrder("user|item|the day", "1|[9]|2", "1|[8]|2", "2|[7]|3");
    assertThat(spark.sql("SHOW PARTITIONS " + TABLE).count()).isEqualTo(2);
  }

  @Test
  void writesATablesFilesAsItsOptionsSay() {
    spark.sql(
        "CREATE TABLE shop.baskets (user bigint COMMENT 'who') USING csv OPTIONS (sep ';', multiLine true)");

    Run.transform(
            spark,
            rows,
            "--output-table",
            TABLE,
            "--overwrite",
            "--with",
            "note=' a\\nb '",
            "--with",
            "at=timestamp_micros(1)")
        .assertSucceeded();

    assertThat(spark.table(TABLE).where("note = ' a\\nb ' AND unix_micros(at) = 1").count())
        .isEqualTo(3);
    assertThat(spark.table(TABLE).where("item > 7").count()).isEqualTo(2);
    assertThat(spark.table(TABLE).count()).isEqualTo(3);
    assertThat(spark.table(TABLE).schema().apply("user").getComment().get()).isEqualTo("who");
  }

  @Test
  void readsAViewButReplacesNeitherItNorItsFiles() {
    Run.transform(spark, rows, "--output-table", TABLE).assertSucceeded();
    spark.sql("CREATE VIEW shop.some AS SELECT * FROM shop.baskets WHERE user = 2");
    Object[] call = {"transform", "--input-table", "shop.some", "--overwrite"};

    assertThat(Run.of(spark, call).table()).hasSize(2);
    Run.of(spark, ArrayUtils.addAll(call, "--output-table", TABLE))
        .assertFailed(2, "holds the input");
    Run.of(spark, ArrayUtils.addAll(call, "--output-table", "shop.some"))
        .assertFailed(2, "one step");
  }

  @Test
  void namesAWrongCall() {
    Run.of(spark, "transform").assertFailed(2, "--input PATH or --input-table NAME");
    Run.of(spark, "transform", "--input-table", "shop.none")
        .assertFailed(2, "--input-table", "none");
    Run.of(spark, "transform", "--input-table", "(SELECT 1)").assertFailed(2, "--input-table");
    Run.transform(spark, rows, "--output-table", "t; DROP TABLE u")
        .assertFailed(2, "--output-table");
    Run.transform(spark, rows, "--output-table", TABLE, "--output", folder)
        .assertFailed(2, "not both");
    Run.transform(spark, rows, "--partition-by", "user").assertFailed(2, "need --output");
  }

  private Run inPlace(Object... options) {
    Object[] call = {"transform", "--input-table", TABLE, "--output-table", TABLE, "--overwrite"};
    return Run.of(spark, ArrayUtils.addAll(call, options));
  }
}
