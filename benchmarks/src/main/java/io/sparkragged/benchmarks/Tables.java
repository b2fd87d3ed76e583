package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Jobs on a table as people keep them: several lists, structs, timestamps and scalars, in zstd. */
@Command(name = "tables", description = "Times reverse_sequence on a wide table, file to file.")
final class Tables extends SparkLevel {
  private static final String SCALARS = "id, country, score, seen";
  private static final String REVERSED = "(\\w+) REVERSED";

  @Option(names = "--table-rows", description = "Rows of the table, each with lists of about 50.")
  long tableRows = 300_000;

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    measure(
        spark,
        peers,
        "filter",
        false,
        "SELECT "
            + SCALARS
            + ", items REVERSED AS result, prices REVERSED AS prices,"
            + " times REVERSED AS times FROM input WHERE score < 0.8");
    measure(spark, peers, "all columns", false, "SELECT *, items REVERSED AS result FROM input");
    measure(
        spark,
        peers,
        "structs",
        true,
        "SELECT " + SCALARS + ", events REVERSED AS result FROM input");
  }

  /** Each tool puts its own spelling in place of {@code column REVERSED}. */
  private void measure(
      SparkSession spark, Peers peers, String name, boolean structs, String query) {
    measure(
        "reverse, " + name,
        () -> {
          String input = new Inputs(spark).table(tableRows, structs);
          spark.read().parquet(input).createOrReplaceTempView("input");
          List<Contender> contenders = new ArrayList<>();
          contenders.add(
              job(
                  spark,
                  Contender.LIBRARY,
                  "ragged-parquet",
                  query,
                  "reverse_sequence($1, length)"));
          contenders.add(
              job(
                  spark,
                  Contender.BUILT_IN,
                  "parquet",
                  query,
                  "concat(reverse(slice($1, 1, length)), slice($1, length + 1, size($1)))"));
          Worker.Task task = new Worker.Task("table, " + name, input, Output.FOLDER, 0);
          for (Contender peer : peers.contenders(task, Peer.DUCKDB)) {
            contenders.add(new JobContender(peer.tool(), peer.spelling(), peer::time, spark));
          }
          return contenders;
        });
  }

  /** Timestamps are written as microseconds, as DuckDB writes them. */
  private static Contender job(
      SparkSession spark, String tool, String format, String query, String reverse) {
    Runnable job =
        () -> {
          spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
          spark
              .sql(query.replaceAll(REVERSED, reverse))
              .write()
              .format(format)
              .option("compression", "snappy")
              .mode("append")
              .save(Output.FOLDER);
        };
    return new JobContender(
        tool, reverse.replace("$1", "x"), () -> Contender.millisecondsOf(job), spark);
  }
}
