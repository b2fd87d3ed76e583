package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Vocabulary;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class VocabulariesTest {
  @TempDir Path folder;
  private Path input;
  private Path file;

  @BeforeEach
  void writeInput() throws IOException {
    input =
        Files.writeString(
            folder.resolve("in.jsonl"),
            """
        {"n": 1, "seen": ["b", "a", "b"], "target": "a"}
        {"n": 2, "seen": ["c", "b", "a"], "target": "d"}
        """);
    file = folder.resolve("k=v/items.json");
  }

  @Test
  void fitsOnceAndEncodesSeveralColumnsBeforeWith(SparkSession spark) throws IOException {
    Object[] options = {
      "--fit-vocabulary",
      "SEEN=" + file,
      "--vocabulary-min-count",
      2,
      "--vocabulary",
      "target=" + file,
      "--with",
      "seen=pad_sequence(seen, 4, 0)"
    };
    for (int run = 0; run < 2; run++) {
      assertThat(Run.transform(spark, input, options).table())
          .containsExactly("n|seen|target", "1|[2, 3, 2, 0]|3", "2|[1, 2, 3, 0]|1");
    }
    Run.transform(spark, input, "--fit-vocabulary", "seen=" + file, "--vocabulary-max-size", 3)
        .assertFailed(2, "another vocabulary");
    assertThat(Vocabulary.load(spark, file.toString()).values()).containsExactly("b", "a");
    Run.transform(spark, input, "--vocabulary", "n=" + file).assertFailed(2, "'n'", "string");
  }

  @Test
  void extendsIntoANewFileAndReplacesNone(SparkSession spark) throws IOException {
    Vocabulary.fromValues(List.of("c")).save(spark, file.toString());
    Path next = folder.resolve("next.json");
    String extend = "--extend-vocabulary";
    String files = "=" + file + "," + next;
    Run.transform(spark, input, extend, "seen" + files, "--with", "x=no").assertFailed(2, "no");
    Run.transform(spark, input, extend, "n" + files).assertFailed(2, extend, "'n'", "string");
    assertThat(next).doesNotExist();
    for (int run = 0; run < 2; run++) {
      assertThat(
              Run.transform(
                      spark,
                      input,
                      extend,
                      "seen" + files,
                      "--vocabulary-max-size",
                      4,
                      "--vocabulary",
                      "target=" + next)
                  .table())
          .containsExactly("n|seen|target", "1|[3, 1, 3]|1", "2|[2, 3, 1]|1");
    }
    Run.transform(spark, input, extend, "seen" + files).assertFailed(2, "another vocabulary");
    Run.transform(spark, input, extend, "seen=" + next + "," + folder + "/./next.json")
        .assertFailed(2, "never replaced");
    Run.transform(spark, input, extend, "seen=" + next).assertFailed(2, "COLUMN=OLD,NEW");
    Path output = folder.resolve("out");
    Run.transform(spark, input, extend, "seen=" + file + "," + output + "/v", "--output", output)
        .assertFailed(2, "lies in --output");
    assertThat(Vocabulary.load(spark, file.toString()).values()).containsExactly("c");
    assertThat(Vocabulary.load(spark, next.toString()).counts()).containsExactly(1L, 3L);
  }

  @Test
  void sequencesEncodesTheCollectedLists(SparkSession spark) {
    Run run =
        Run.of(
            spark,
            "sequences",
            "--input",
            input,
            "--key",
            "n",
            "--order-by",
            "n",
            "--collect",
            "target",
            "--fit-vocabulary",
            "target=" + file);
    assertThat(run.table()).containsExactly("n|target", "1|[2]", "2|[3]");
  }

  @Test
  void aWrongCallSavesNothing(SparkSession spark) {
    String fit = "--fit-vocabulary";
    String use = "seen=" + file;
    Run.transform(spark, input, fit, use, "--with", "x=nothing").assertFailed(2, "nothing");
    Run.transform(spark, input, fit, use, "--output", file.getParent())
        .assertFailed(2, "lies in --output");
    Run.transform(spark, input, fit, use, "--vocabulary", "seen=" + file)
        .assertFailed(2, "two vocabularies");
    Run.transform(spark, input, fit, use, "--vocabulary-max-size", 1).assertFailed(2, "at least 2");
    Run.transform(spark, input, "--vocabulary-min-count", 2)
        .assertFailed(2, "need --fit-vocabulary");
    Run.transform(spark, input, "--vocabulary", "seen=" + file)
        .assertFailed(2, "items.json", "does not exist");
    Run.transform(spark, input, "--vocabulary", "seen=" + input)
        .assertFailed(1, "in.jsonl is not a vocabulary");
    assertThat(file).doesNotExist();
  }
}
