package io.sparkragged.ml;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkragged.Vocabulary;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A saved stage: the metadata that Spark's pipelines look for, and a model's vocabulary. Spark's
 * own code for the metadata is private, and would refuse a stage that Python has saved.
 */
record StageFolder(SparkSession spark, String path) {
  private static final int VERSION = 1;
  private static final String PYTHON_PACKAGE = "spark_ragged.ml.";
  private static final JsonMapper JSON = new JsonMapper();

  static MLWriter writer(Params stage, @Nullable Vocabulary vocabulary) {
    return new MLWriter() {
      @Override
      public void saveImpl(String path) {
        new StageFolder(sparkSession(), path).write(stage, vocabulary);
      }
    };
  }

  static <T> MLReader<T> reader(Function<StageFolder, T> read) {
    return new MLReader<>() {
      @Override
      public T load(String path) {
        return read.apply(new StageFolder(sparkSession(), path));
      }
    };
  }

  /** Makes a stage from its uid, and sets its parameters. */
  <T extends Params> T read(Class<T> kind, Function<String, T> fromUid) {
    JsonNode metadata = metadata();
    String name = metadata.path("class").asText();
    JsonNode version = metadata.path("formatVersion");
    if (!name.equals(kind.getName()) && !name.equals(PYTHON_PACKAGE + kind.getSimpleName())) {
      throw failure("holds a " + name + ", not a " + kind.getSimpleName());
    } else if (!version.isInt() || version.intValue() < 1) {
      throw failure("is corrupt: its formatVersion is not a number from 1 up");
    } else if (version.intValue() > VERSION) {
      throw failure(
          "has format version %s, but this release reads only up to version %s; upgrade spark-ragged"
              .formatted(version, VERSION));
    }
    T stage = fromUid.apply(metadata.path("uid").asText());
    for (Param<?> each : stage.params()) {
      Param<Object> param = stage.getParam(each.name());
      JsonNode given = metadata.path("paramMap").get(param.name());
      JsonNode fallback = metadata.path("defaultParamMap").get(param.name());
      if (given != null) {
        stage.set(param, param.jsonDecode(given.toString()));
      }
      if (fallback != null) {
        stage.setDefault(param, param.jsonDecode(fallback.toString()));
      }
    }
    return stage;
  }

  Vocabulary vocabulary() {
    try {
      return Vocabulary.load(spark, vocabularyPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void write(Params stage, @Nullable Vocabulary vocabulary) {
    ObjectNode metadata =
        JSON.createObjectNode()
            .put("class", stage.getClass().getName())
            .put("timestamp", System.currentTimeMillis())
            .put("sparkVersion", spark.version())
            .put("uid", stage.uid())
            .put("formatVersion", VERSION);
    ObjectNode given = metadata.putObject("paramMap");
    ObjectNode defaults = metadata.putObject("defaultParamMap");
    for (Param<?> param : stage.params()) {
      if (stage.isSet(param)) {
        given.set(param.name(), JSON.valueToTree(stage.get(param).get()));
      }
      if (stage.hasDefault(param)) {
        defaults.set(param.name(), JSON.valueToTree(stage.getDefault(param).get()));
      }
    }
    // The metadata comes last, so that a folder which has it is whole.
    if (vocabulary != null) {
      try {
        vocabulary.save(spark, vocabularyPath());
      } catch (IOException e) {
        throw Scala.throwUnchecked(e);
      }
    }
    spark
        .createDataset(List.of(metadata.toString()), Encoders.STRING())
        .coalesce(1)
        .write()
        .text(metadataPath());
  }

  private JsonNode metadata() {
    List<String> lines = spark.read().textFile(metadataPath()).takeAsList(1);
    try {
      if (!lines.isEmpty()) {
        return JSON.readTree(lines.get(0));
      }
    } catch (JsonProcessingException e) {
      throw failure("is corrupt: its metadata is not JSON");
    }
    throw failure("is corrupt: its metadata is empty");
  }

  private UncheckedIOException failure(String reason) {
    IOException cause = new IOException(path + " " + reason);
    return new UncheckedIOException(cause.getMessage(), cause);
  }

  private String metadataPath() {
    return new Path(path, "metadata").toString();
  }

  private String vocabularyPath() {
    return new Path(path, "vocabulary.json").toString();
  }
}
