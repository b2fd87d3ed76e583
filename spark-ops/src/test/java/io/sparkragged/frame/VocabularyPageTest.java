package io.sparkragged.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Vocabulary;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the example of the page on vocabularies, as it is printed there. */
@ExtendWith(LocalSpark.class)
class VocabularyPageTest {
  private static final Page PAGE = new Page("vocabulary.md");

  @Test
  void examplePrintsItsTableAndSavesItsFile(SparkSession spark, @TempDir Path folder)
      throws IOException {
    PAGE.assertJavaIsIn(getClass());
    Path file = folder.resolve("items.json");
    assertThat(PAGE.blocks("text"))
        .containsExactly(
            Page.printed(() -> example(spark, file.toString())),
            Page.printed(() -> negatives(spark)));
    assertThat(Files.readString(file)).isEqualToIgnoringWhitespace(PAGE.blocks("json")[0]);
  }

  private static void example(SparkSession spark, String path) throws IOException {
    Dataset<Row> baskets =
        spark.sql(
            "VALUES array('tea', 'jam', 'tea'), array('egg', 'jam', 'tea', NULL) AS t(items)");
    Vocabulary.fit(baskets, "items", 2, 50_000).save(spark, path);

    Vocabulary vocabulary = Vocabulary.load(spark, path);
    Dataset<Row> encoded = vocabulary.encode(baskets, "items", "ids");
    vocabulary.decode(encoded, "ids", "decoded").show(false);
  }

  private static void negatives(SparkSession spark) {
    Dataset<Row> monday = spark.sql("VALUES array('tea', 'jam', 'tea') AS t(items)");
    Dataset<Row> tuesday = spark.sql("VALUES array('egg', 'tea', 'egg', 'jam', 'tea') AS t(items)");
    Vocabulary items =
        Vocabulary.fit(monday, List.of("items"), 1, 50_000, List.of("[MASK]"))
            .extend(tuesday, "items");

    items.register(spark, "item_id");
    Dataset<Row> targets =
        spark.sql(
            "SELECT seed, item_id(item) AS target FROM VALUES (1, 'tea'), (2, 'jam') AS t(seed, item)");
    items.sampleNegatives(targets, List.of("target"), 2, "seed", "negatives", 1.0).show(false);
  }
}
