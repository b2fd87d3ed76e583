package io.sparkragged.frame;

import static io.sparkragged.frame.Frames.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkragged.Vocabulary;
import io.sparkragged.ml.VocabularyIndexer;
import io.sparkragged.ml.VocabularyIndexerModel;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.SQLTransformer;
import org.apache.spark.ml.feature.Tokenizer;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class VocabularyIndexerTest {
  private static final Path SAMPLE = Path.of("src/test/resources/ml/version-1");

  @TempDir Path folder;

  @Test
  void thePagesExamplePrintsItsTable(SparkSession spark) throws IOException {
    Page page = new Page("ml.md");
    page.assertJavaIsIn(getClass());
    assertThat(page.blocks("text"))
        .containsExactly(Page.printed(() -> example(spark, path("model"))));
  }

  private static void example(SparkSession spark, String path) throws IOException {
    Dataset<Row> baskets = spark.sql("VALUES 'tea jam tea', 'egg jam tea' AS t(text)");
    PipelineStage[] stages = {
      new Tokenizer().setInputCol("text").setOutputCol("items"),
      new VocabularyIndexer().setInputCol("items").setOutputCol("ids").setMinCount(2)
    };
    new Pipeline().setStages(stages).fit(baskets).save(path);

    PipelineModel.load(path).transform(baskets).select("items", "ids").show();
  }

  @Test
  void theSampleLoadsAndIsWhatAModelSaves(SparkSession spark) throws IOException {
    Dataset<Row> baskets =
        spark.sql("VALUES array('tea', 'jam', 'tea', 'egg', 'jam', 'tea') AS t(items)");
    VocabularyIndexerModel stored = VocabularyIndexerModel.load(SAMPLE.toString());
    assertThat(Results.of(stored.transform(baskets).select("ids")))
        .containsExactly("[3, 4, 3, 1, 4, 3]");
    assertThat(stored.getMinCount()).isEqualTo(2);

    VocabularyIndexerModel model =
        new VocabularyIndexer("items")
            .setInputCol("items")
            .setOutputCol("ids")
            .setMinCount(2)
            .setReserved(List.of("[MASK]"))
            .fit(baskets);
    assertThatThrownBy(() -> model.save(folder.toString())).hasMessageContaining("already exists");
    model.write().overwrite().save(folder.toString());
    assertThat(folder.resolve("vocabulary.json"))
        .hasSameTextualContentAs(SAMPLE.resolve("vocabulary.json"));
    assertThat(metadata(spark, folder)).isEqualTo(metadata(spark, SAMPLE));
  }

  @Test
  void aSavedCrossValidatorTunesIt(SparkSession spark) throws IOException {
    Dataset<Row> rows =
        spark.range(0, 20, 1, 1).selectExpr("7 AS item", "3D AS label", "int(id % 2) AS fold");
    VocabularyIndexer indexer =
        new VocabularyIndexer().setInputCol("item").setOutputCol("id").setMaxSize(9);
    PipelineStage[] stages = {
      indexer,
      new SQLTransformer().setStatement("SELECT label, double(id) AS prediction FROM __THIS__")
    };
    ParamMap[] grid = {
      new ParamMap().put(indexer.minCount().w(99)),
      new ParamMap().put(indexer.reserved().w(List.of(-1)))
    };
    new CrossValidator()
        .setEstimator(new Pipeline().setStages(stages))
        .setEstimatorParamMaps(grid)
        .setEvaluator(new RegressionEvaluator())
        .setNumFolds(2)
        .setFoldCol("fold")
        .save(path("validator"));

    PipelineModel best =
        (PipelineModel) CrossValidator.load(path("validator")).fit(rows).bestModel();
    VocabularyIndexerModel model = (VocabularyIndexerModel) best.stages()[0];
    assertThat(model.vocabulary().values()).containsExactly(-1L, 7L);
    assertThat(model.getMaxSize()).isEqualTo(9);
    assertThat(model.uid()).isEqualTo(indexer.uid());
    assertThat(model.hasParent()).isTrue();
  }

  @Test
  void theSchemaIsThatOfTheResult(SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT 1 AS n, array(named_struct('item', 5D)) AS `my.events`");
    VocabularyIndexerModel model =
        new VocabularyIndexerModel(Vocabulary.fromValues(List.of(5))).setInputCol("my.events.item");
    for (String output : List.of("a.b", "N")) {
      VocabularyIndexerModel copy = model.copy(new ParamMap().put(model.outputCol().w(output)));
      assertThat(copy.transformSchema(rows.schema())).isEqualTo(copy.transform(rows).schema());
    }
    assertThat(model.isSet(model.outputCol())).isFalse();

    StructType schema = new StructType().add("text", "string").add("day", "date");
    assertRefused(() -> new VocabularyIndexer().transformSchema(schema), "inputCol is not set");
    assertRefused(() -> model.transformSchema(schema), "no column 'my.events.item'");
    assertRefused(() -> model.setInputCol("day").transformSchema(schema), "strings or integers");
    assertRefused(() -> model.setInputCol("text").transformSchema(schema), "the type bigint");
  }

  @Test
  void anotherClassOrANewerVersionIsRefused() throws IOException {
    assertThatThrownBy(() -> VocabularyIndexer.load(SAMPLE.toString()))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining(
            "holds a io.sparkragged.ml.VocabularyIndexerModel, not a VocabularyIndexer");
    String sample = Files.readString(SAMPLE.resolve("metadata/part-00000"));
    Path part = Files.createDirectory(folder.resolve("metadata")).resolve("part-00000");
    Files.writeString(part, sample.replace("\"formatVersion\":1", "\"formatVersion\":2"));
    assertThatThrownBy(() -> VocabularyIndexerModel.load(folder.toString()))
        .hasMessageContaining("upgrade spark-ragged");
    Files.writeString(part, sample.substring(0, 50));
    assertThatThrownBy(() -> VocabularyIndexerModel.load(folder.toString()))
        .hasMessageContaining("is corrupt");
  }

  private String path(String name) {
    return folder.resolve(name).toString();
  }

  private static JsonNode metadata(SparkSession spark, Path stage) throws IOException {
    String line = spark.read().textFile(stage.resolve("metadata").toString()).first();
    return ((ObjectNode) new JsonMapper().readTree(line))
        .remove(List.of("timestamp", "sparkVersion"));
  }
}
