package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs whose files have different columns. */
@ExtendWith(LocalSpark.class)
class MergedColumnsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "arrow", "json", "tfrecord"})
  void keepsColumnsThatOnlySomeFilesHave(String format, SparkSession spark) throws IOException {
    write(spark, "a", format, "1L AS id, 5L AS early");
    write(spark, "b", format, "array(7L, 8L) AS tags, 2L AS id");
    Run run =
        transform(
            spark,
            folder.resolve("in"),
            "--with",
            "tags=reverse_sequence(tags, 2)",
            "--select",
            "id,early,tags");
    assertThat(run.table()).containsExactlyInAnyOrder("id|early|tags", "1|5|NULL", "2|NULL|[8, 7]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "arrow", "json"})
  void keepsNestedFields(String format, SparkSession spark) throws IOException {
    write(spark, "a", format, "named_struct('x', 1) AS s, array(named_struct('x', 2)) AS l");
    write(
        spark,
        "b",
        format,
        "named_struct('y', 4, 'x', 3) AS s, array(named_struct('y', 6, 'x', 5)) AS l");
    assertThat(
            transform(
                    spark,
                    folder.resolve("in"),
                    "--with",
                    "v=array(s.x, s.y, l[0].x, l[0].y)",
                    "--select",
                    "v")
                .table())
        .containsExactlyInAnyOrder("v", "[1, NULL, 2, NULL]", "[3, 4, 5, 6]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void namesTheColumnAndFileOfAConflict(String format, SparkSession spark) throws IOException {
    write(spark, "a", format, "1 AS id");
    write(spark, "b", format, "2 AS id, array(named_struct('x', 1)) AS l");
    write(spark, "c", format, "3 AS id, array(named_struct('x', 'one')) AS l");
    transform(spark, folder.resolve("in"))
        .assertFailed(1, "'l[].x' is string in " + folder.resolve("in/c." + format), "but int");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void widensNumbersInEitherOrder(String format, SparkSession spark) throws IOException {
    write(spark, "a", format, "1 AS n, 0.1D AS x, array(5000000000L) AS l, array(0.5F) AS f");
    write(spark, "b", format, "5000000000L AS n, 1.5F AS x, array(2) AS l, array(0.1D) AS f");
    Run run = transform(spark, folder.resolve("in"));
    if (format.equals("parquet") && spark.version().startsWith("3.")) {
      run.assertFailed(1, "'n' is bigint", "but int");
    } else {
      assertThat(run.table())
          .containsExactlyInAnyOrder(
              "n|x|l|f", "1|0.1|[5000000000]|[0.5]", "5000000000|1.5|[2]|[0.1]");
    }
  }

  private void write(SparkSession spark, String name, String format, String columns)
      throws IOException {
    Path scratch = folder.resolve(name);
    spark
        .sql("SELECT " + columns)
        .write()
        .format(Format.named(format).source())
        .save(scratch.toString());
    try (DirectoryStream<Path> parts = Files.newDirectoryStream(scratch, "part-*")) {
      Path input = Files.createDirectories(folder.resolve("in"));
      Files.move(parts.iterator().next(), input.resolve(name + "." + format));
    }
  }
}
