package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalSpark.class)
class AggregateGradientsTest {
  @TempDir private Path folder;
  private SparkSession spark;

  @BeforeEach
  void keep(SparkSession spark) {
    this.spark = spark;
  }

  @ParameterizedTest
  @CsvSource({"sum,12.0", "MEAN,3.0", "Sqrt_N,6.0", "min,1.0", "max,6.0", "prod,36.0"})
  void reducesOverOccurrencesAndNotRows(String op, String result) throws IOException {
    Run run =
        run(
            "{'i': [4, 4, 4, 0], 'v': [[1.0], [2.0], [3.0], null]}; {'i': [4], 'v': [[6.0]]}; {}",
            "--op",
            op);

    assertThat(run.table()).containsExactly("index|value", "0|NULL", "4|[" + result + "]");
  }

  @Test
  void writesFloatsFromColumnsWithAnyName() {
    String in = folder.resolve("in").toString();
    String out = folder.resolve("out").toString();
    spark
        .sql("VALUES (1, array(16777216f)), (1, array(1f)), (1, array(1f)) AS t(value, `my.g 1`)")
        .write()
        .parquet(in);

    Run.of(
            spark,
            "aggregate-gradients",
            "--input",
            in,
            "--indices",
            "VALUE",
            "--values",
            "My.G 1",
            "--output",
            out)
        .assertSucceeded();

    Dataset<Row> written = spark.read().parquet(out);
    assertThat(written.schema().catalogString())
        .isEqualTo("struct<index:bigint,value:array<float>>");
    assertThat(Results.of(written)).containsExactly("1, [1.6777218E7]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'i': -2, 'v': [1]}                         | 1 | aggregate-gradients: index -2 is negative
          {'i': 1, 'v': [1]}; {'v': [1]}              | 1 | an index is NULL
          {'i': [1, null], 'v': [1, 2]}               | 1 | an index is NULL
          {'i': [1, 2], 'v': [[1]]}                   | 1 | 'i' has 2 entries but 'v' has 1
          {'i': 1, 'v': [1, 1]}; {'i': 1, 'v': [1]}   | 1 | shape
          {'i': 1, 'v': [1, null]}                    | 1 | NULL
          {'i': 1.5, 'v': [1]}                        | 1 | 'i' holds 1.5, which is not an integer
          {'i': true, 'v': [1]}                       | 2 | 'i' must hold integers or arrays of integers
          {'i': 1, 'v': ['x']}                        | 2 | its type is array<string>
          {'i': [1], 'v': 1}                          | 2 | 'v' must hold arrays of numbers
          {'id': 1, 'v': 1}                           | 2 | --indices: there is no column 'i'
          """)
  void badInputIsNamed(String lines, int status, String message) throws IOException {
    run(lines).assertFailed(status, message);
  }

  @Test
  void anUnknownOpListsTheKnownOnes() throws IOException {
    run("{'i': 1, 'v': 1}", "--op", "avg").assertFailed(2, "sqrt_n", "'avg'");
  }

  @Test
  void helpHasExamples() {
    assertThat(Run.of(spark, "aggregate-gradients", "--help").assertSucceeded().out())
        .contains("--indices COLUMN", "Examples:");
  }

  private Run run(String lines, String... options) throws IOException {
    Path input =
        Files.writeString(folder.resolve("in.jsonl"), lines.replace('\'', '"').replace("; ", "\n"));
    Stream<Object> call =
        Stream.of("aggregate-gradients", "--input", input, "--indices", "i", "--values", "v");
    return Run.of(spark, Stream.concat(call, Stream.of(options)).toArray());
  }
}
