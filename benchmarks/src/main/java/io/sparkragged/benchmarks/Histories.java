package io.sparkragged.benchmarks;

import io.sparkragged.EventLog;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each row's last 50 events before its time, from Parquet to Parquet. */
@Command(name = "history", description = "Times giving each row its key's earlier events.")
final class Histories extends SparkLevel {
  /** Each row gets its key's sorted events, and cuts them where its own time falls. */
  private static final String BY_LISTS =
      """
      SELECT id, user, at, coalesce(slice(items, greatest(1, n - 49), least(n, 50)), array()) AS result,
        coalesce(slice(prices, greatest(1, n - 49), least(n, 50)), array()) AS prices
      FROM (SELECT *, size(filter(times, time -> time < at)) AS n FROM rows LEFT JOIN (
        SELECT user, events.time AS times, events.item AS items, events.price AS prices FROM (
          SELECT id AS user, sort_array(collect_list(struct(time, item, price))) AS events
          FROM events GROUP BY id) AS sorted) USING (user))""";

  private static final String BY_RANGE_JOIN =
      """
      SELECT id, user, at, last.item AS result, last.price AS prices FROM (
        SELECT id, user, at, slice(events, greatest(1, size(events) - 49), 50) AS last FROM (
          SELECT rows.id, user, at,
            sort_array(collect_list(struct(time, item, price)) FILTER (WHERE time IS NOT NULL)) AS events
          FROM rows LEFT JOIN events ON events.id = user AND time < at GROUP BY rows.id, user, at))""";

  /** A frame cannot count events alone, so the window grows and the rows cut it. */
  private static final String BY_WINDOW =
      """
      SELECT id, user, at, last.item AS result, last.price AS prices FROM (
        SELECT id, user, at, slice(events, greatest(1, size(events) - 49), 50) AS last FROM (
          SELECT id, user, at, collect_list(event) OVER (
            PARTITION BY user ORDER BY at, event IS NOT NULL ROWS UNBOUNDED PRECEDING) AS events
          FROM (SELECT id, user, at, NULL AS event FROM rows
            UNION ALL SELECT NULL, id, time, struct(item, price) FROM events))
        WHERE id IS NOT NULL)""";

  @Option(names = "--events", description = "Rows of the log.")
  long events = 8_000_000;

  @Option(names = "--keys", description = "Keys of the log.")
  long keys = 200_000;

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    measure(
        "history",
        () -> {
          String log = new Inputs(spark).events(events, keys, 0, false);
          String asking =
              Inputs.cached("rows-%d-%d".formatted(rows, keys), () -> asking(spark).write());
          Runnable open =
              () -> {
                spark.read().parquet(log).createOrReplaceTempView("events");
                spark.read().parquet(asking).createOrReplaceTempView("rows");
              };
          List<Contender> contenders = new ArrayList<>();
          contenders.add(
              job(Contender.LIBRARY, "EventLog.history", open, () -> ours(spark), spark));
          new TreeMap<>(
                  Map.of(
                      "join to sorted lists",
                      BY_LISTS,
                      "range join",
                      BY_RANGE_JOIN,
                      "union and window",
                      BY_WINDOW))
              .forEach(
                  (name, sql) ->
                      contenders.add(
                          job(Contender.BUILT_IN, name, open, () -> spark.sql(sql), spark)));
          Worker.Task task =
              new Worker.Task("history", log + File.pathSeparator + asking, Output.FOLDER, 0);
          for (Contender peer : peers.contenders(task, Peer.DUCKDB)) {
            contenders.add(new JobContender(peer.tool(), peer.spelling(), peer::time, spark));
          }
          return contenders;
        });
  }

  /** Rows of random keys, at random times within the span of the events. */
  private Dataset<Row> asking(SparkSession spark) {
    spark.conf().set("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS");
    return spark
        .range(0, rows, 1, Inputs.FILES)
        .selectExpr(
            "id",
            "pmod(xxhash64(id, 4), %d) AS user".formatted(keys),
            "timestamp_millis(1700000000000 + pmod(xxhash64(id, 5), 4294967296)) AS at");
  }

  private static Dataset<Row> ours(SparkSession spark) {
    return EventLog.of(spark.table("events").withColumnRenamed("id", "user"), "user", "time")
        .history(spark.table("rows"), "at", List.of("item", "price"), 50)
        .toDF("id", "user", "at", "result", "prices");
  }

  private static Contender job(
      String tool,
      String spelling,
      Runnable open,
      Supplier<Dataset<Row>> query,
      SparkSession spark) {
    String format = tool.equals(Contender.LIBRARY) ? "ragged-parquet" : "parquet";
    Runnable job =
        () -> {
          open.run();
          query.get().write().format(format).mode("append").save(Output.FOLDER);
        };
    return new JobContender(tool, spelling, () -> Contender.millisecondsOf(job), spark);
  }
}
