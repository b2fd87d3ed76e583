package io.sparkragged.compatibility;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Opens the files that each release wrote, which are never changed. {@code -Dsamples=VERSION}
 * stores those of a new release. {@code VocabularyTest} opens the stored vocabularies.
 */
@ExtendWith(LocalSpark.class)
class StoredFilesTest {
  private static final Path SAMPLES = Path.of("src/test/resources/compatibility");
  private static final String LISTS =
      "id, lengths_tile(id, id) AS items, array(float(id / 4), float('NaN')) AS weights,"
          + " array('é', string(id)) AS tags, array(array(id), array(id, 7)) AS nested";
  private static final String OTHER_TYPES =
      ", if(id = 1, NULL, array(id, NULL)) AS gaps, id > 1 AS flag, DATE '2024-02-29' AS day,"
          + " CAST(id / 4 AS decimal(9, 2)) AS price, named_struct('key', X'00FF') AS pair";

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "arrow", "tfrecord"})
  void everyReleasesFilesOpenWhole(String format, SparkSession spark) throws IOException {
    String source = "ragged-" + format;
    Dataset<Row> rows =
        spark.sql(
            "SELECT %s%s FROM range(0, 3, 1, 1)"
                .formatted(LISTS, format.equals("tfrecord") ? "" : OTHER_TYPES));
    String version = System.getProperty("samples");
    if (version != null) {
      rows.write().format(source).save(SAMPLES.resolve(version).resolve(format).toString());
    }
    List<Path> releases;
    try (Stream<Path> entries = Files.list(SAMPLES)) {
      releases = entries.filter(Files::isDirectory).toList();
    }
    assertThat(releases).isNotEmpty();
    for (Path release : releases) {
      Dataset<Row> stored = spark.read().format(source).load(release.resolve(format).toString());
      assertThat(stored.columns()).containsExactlyInAnyOrder(rows.columns());
      assertThatDataFrame(stored.selectExpr(rows.columns()))
          .describedAs(release.toString())
          .isEqualTo(rows);
    }
  }
}
