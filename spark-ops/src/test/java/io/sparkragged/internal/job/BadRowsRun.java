package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A job's run with {@code --bad-rows}, and the rows that it set aside. */
record BadRowsRun(Run run, Dataset<Row> bad) {
  static BadRowsRun of(
      SparkSession spark, Path folder, String job, Object input, Object... options) {
    Path bad = folder.resolve("bad");
    Object[] arguments =
        Stream.concat(
                Stream.of(job, "--input", input, "--bad-rows", bad, "--overwrite"),
                Stream.of(options))
            .toArray();
    return new BadRowsRun(
        Run.of(spark, arguments).assertSucceeded(), spark.read().parquet(bad.toString()));
  }

  BadRowsRun assertCounts(String counts) {
    assertThat(run.lastLine()).contains(counts);
    assertThat(counts).endsWith(" " + bad.count() + " bad");
    return this;
  }

  /** A column of the bad rows as text, sorted. */
  List<String> column(String name) {
    return bad.select(name).collectAsList().stream()
        .map(row -> String.valueOf(row.get(0)))
        .sorted()
        .toList();
  }
}
