package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class TransformTest {
  @TempDir Path folder;
  private Path input;

  @BeforeEach
  void writeInput() throws IOException {
    input = Files.writeString(folder.resolve("in.jsonl"), "{\"Id\":1,\"ids\":[1,2,3]}\n");
  }

  @Test
  void addsAndReplacesColumnsInOrder(SparkSession spark) {
    Run run = transform(spark, input, "--with", "ID=id + 1", "--with", "two = id = 2");
    assertThat(run.table()).containsExactly("Id|ids|two", "2|[1, 2, 3]|true");
    assertThat(run.lastLine()).matches("Showed 1 row in \\d+\\.\\d s\\.");
  }

  @Test
  void takesNamesAsPlainText(SparkSession spark) {
    Run run =
        transform(
            spark,
            input,
            "--with",
            "a.b c=1",
            "--with",
            "A.B C=`a.b c` + 1",
            "--with",
            "x`y=3",
            "--with",
            "`p=q,r`=4",
            "--with",
            "*=5",
            "--select",
            "X`Y, a.B c,`p=q,r`,*");
    assertThat(run.table()).containsExactly("x`y|a.b c|p=q,r|*", "3|2|4|5");
  }

  @Test
  void printsOnlyTheFirstRows(SparkSession spark) {
    Run run = transform(spark, input, "--with", "n=explode(sequence(1, 50))", "--select", "n");
    assertThat(run.table()).hasSize(21);
    assertThat(run.lastLine()).startsWith("Showed the first 20 rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--with | x=nope + 1 | `nope` cannot be resolved",
        "--with | x=1 + | Syntax error",
        "--with | x=nope(1) | `nope`",
        "--with | x | NAME=SQL",
        "--with | =1 | NAME=SQL",
        "--select | id,nope | the columns are Id, ids",
        "--schema | a arrey<int> | --schema",
        "--input-format | nope | no data source called 'nope'",
        "--output-format | json | need --output",
        "--read-option | header | KEY=VALUE",
        "--nope | 1 | transform --help"
      })
  void refusesAWrongCall(String option, String value, String words, SparkSession spark) {
    transform(spark, input, option, value).assertFailed(2, words);
  }

  @Test
  void blamesTheCallForAWrongType(SparkSession spark) {
    transform(spark, input, "--with", "x=reverse_sequence(id, 1)")
        .assertFailed(2, "--with 'x'", "reverse_sequence");
  }

  @Test
  void endsWithTheMessageOfAKernelOnBadData(SparkSession spark) {
    Run run = transform(spark, input, "--with", "x=lengths_tile(ids, array(1, 2))");
    run.assertFailed(1, "3", "2");
    assertThat(run.lastLine()).startsWith("lengths_tile: ");
  }

  @Test
  void explainsItself(SparkSession spark) {
    assertThat(Run.of(spark, "transform", "--help").assertSucceeded().out())
        .contains("--with", "Examples:");
    assertThat(Run.of(spark, "--version").assertSucceeded().out()).startsWith("spark-ragged ");
    Run.of(spark).assertFailed(2, "Name a command: transform");
  }
}
