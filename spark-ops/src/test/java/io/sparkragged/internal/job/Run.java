package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** One call of the command line on a test's Spark, and all that it printed. */
record Run(int status, String out, String remarks, String lastLine) {
  static Run of(SparkSession spark, Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Outcome outcome =
        Main.run(
            Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new),
            needs -> spark,
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    return new Run(outcome.status(), out.toString(UTF_8), err.toString(UTF_8), outcome.lastLine());
  }

  static Run transform(SparkSession spark, Object input, Object... options) {
    return of(
        spark,
        Stream.concat(Stream.of("transform", "--input", input), Stream.of(options)).toArray());
  }

  Run assertSucceeded() {
    assertThat(status).as(lastLine).isZero();
    return this;
  }

  void assertFailed(int expectedStatus, String... words) {
    assertThat(lastLine).contains(words).doesNotContain("\n", "Exception", "SQLSTATE");
    assertThat(status).as(lastLine).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
  }

  /** The printed header and rows, without padding, such as "a|b". */
  List<String> table() {
    assertSucceeded();
    return out.lines()
        .filter(line -> line.startsWith("|"))
        .map(line -> line.substring(1, line.length() - 1).strip().replaceAll("\\| +", "|"))
        .toList();
  }
}
