package io.sparkragged.benchmarks;

import static org.apache.spark.sql.functions.expr;

import io.sparkragged.EventLog;
import io.sparkragged.formats.internal.SplitRank;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The work of the {@code sequences} job: each key's last 50 items, ties in input order, Parquet to
 * Parquet.
 */
@Command(
    name = "sequences",
    description = "Times collecting the last events of each key, one of them hot.")
final class Sequences extends SparkLevel {
  private static final int MAX_LENGTH = 50;
  private static final int EVENTS_PER_KEY = 100;

  @Option(names = "--events", description = "Rows of the log. One key holds a quarter of them.")
  long events = 20_000_000;

  Sequences() {
    // The check of the results has already run each job once.
    warmUpRounds = 0;
  }

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    String input = new Inputs(spark).events(events, EVENTS_PER_KEY);
    measure(
        "sequences",
        () ->
            List.of(
                job(
                    Contender.LIBRARY,
                    "collect_sequence",
                    "ragged-parquet",
                    Sequences::ours,
                    input,
                    spark),
                job(
                    Contender.BUILT_IN,
                    "row_number, collect_list, sort_array",
                    "parquet",
                    Sequences::byWindow,
                    input,
                    spark)));
  }

  private static Dataset<Row> ours(Dataset<Row> events) {
    List<Path> files = Stream.of(events.inputFiles()).map(URI::create).map(Path::new).toList();
    Dataset<Row> numbered =
        events
            .withColumn("split", SplitRank.among(events.sparkSession(), files))
            .withColumn("line", expr("monotonically_increasing_id()"));
    return EventLog.of(numbered, List.of("id"), List.of("time", "split", "line"))
        .sequences(List.of("item"), MAX_LENGTH);
  }

  /** Spark applies the limit before the shuffle too, so the hot key is never held whole. */
  private static Dataset<Row> byWindow(Dataset<Row> events) {
    return events
        .where("id IS NOT NULL")
        .selectExpr("*", "_metadata.file_name AS file", "_metadata.row_index AS line")
        .withColumn(
            "age",
            expr("row_number() OVER (PARTITION BY id ORDER BY time DESC, file DESC, line DESC)"))
        .where("age <= " + MAX_LENGTH)
        .groupBy("id")
        .agg(expr("sort_array(collect_list(struct(time, file, line, item))).item"));
  }

  private static Contender job(
      String tool,
      String spelling,
      String format,
      UnaryOperator<Dataset<Row>> query,
      String input,
      SparkSession spark) {
    Runnable job =
        () ->
            query
                .apply(spark.read().parquet(input))
                .toDF("id", "result")
                .write()
                .format(format)
                .mode("append")
                .save(Output.FOLDER);
    return new JobContender(tool, spelling, () -> Contender.millisecondsOf(job), spark);
  }
}
