package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each key's last 50 events by time, from Parquet to Parquet. */
@Command(name = "sequences", description = "Times collecting the last events of each key.")
final class Sequences extends SparkLevel {
  private static final String OURS =
      "collect_sequence(item, time, 50) AS result, collect_sequence(price, time, 50) AS prices";

  static final String BY_SORT =
      """
      SELECT id, last.item AS result, last.price AS prices%1$s FROM (
        SELECT id, slice(events, greatest(1, size(events) - 49), 50) AS last%1$s FROM (
          SELECT id, sort_array(collect_list(struct(time, item, price))) AS events%2$s
          FROM events GROUP BY id))""";

  /** Spark applies the limit before the shuffle too, so a hot key is never held whole. */
  private static final String BY_RANK =
      """
      SELECT id, last.item AS result, last.price AS prices FROM (
        SELECT id, sort_array(collect_list(struct(time, item, price))) AS last FROM (
          SELECT *, row_number() OVER (PARTITION BY id ORDER BY time DESC) AS age FROM events)
        WHERE age <= 50 GROUP BY id)""";

  private static final String FRAME =
      "SELECT id, %s OVER (PARTITION BY id ORDER BY time ROWS 49 PRECEDING) AS result FROM events";

  @Option(names = "--events", description = "Rows of the log of numbers. That of strings has half.")
  long events = 8_000_000;

  @Option(names = "--keys", description = "Keys of the log.")
  long keys = 200_000;

  @Option(names = "--partitions", description = "spark.sql.shuffle.partitions.")
  int partitions = 2 * threads;

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    spark.conf().set("spark.sql.shuffle.partitions", partitions);
    Inputs inputs = new Inputs(spark);
    String grouped = "SELECT id, %s FROM events GROUP BY id";
    String ours = grouped.formatted(OURS);
    String bySort = BY_SORT.formatted("", "");
    Map<String, Supplier<String>> logs = new LinkedHashMap<>();
    logs.put("numbers", () -> inputs.events(events, keys, 0, false));
    logs.put("strings", () -> inputs.events(events / 2, keys, 0, true));
    logs.put("half on one key", () -> inputs.events(events, keys, 50, false));
    logs.forEach(
        (name, log) ->
            measure(
                "sequences, " + name,
                () -> {
                  // Sorting a hot key's events in one row takes minutes and gigabytes.
                  String builtIn = name.contains("one key") ? BY_RANK : bySort;
                  List<Contender> contenders = jobs(spark, log.get(), ours, builtIn);
                  Worker.Task task = new Worker.Task("sequences", log.get(), Output.FOLDER, 0);
                  for (Contender peer : peers.contenders(task, Peer.POLARS, Peer.DUCKDB)) {
                    contenders.add(
                        new JobContender(peer.tool(), peer.spelling(), peer::time, spark));
                  }
                  return contenders;
                }));
    measure(
        "sequences, the command",
        () -> {
          String input = inputs.events(events, keys, 0, false);
          String command =
              "sequences --key id --order-by time --collect item,price --max-length 50 --overwrite --input %s --output %s"
                  .formatted(input, Output.FOLDER);
          return List.of(
              JobContender.ofCommand(Contender.LIBRARY, "--ties input", spark, command.split(" ")),
              job(Contender.BUILT_IN, bySort, "parquet", input, spark));
        });
    measure(
        "sequences, beside count",
        () ->
            jobs(
                spark,
                inputs.events(events, keys, 0, false),
                grouped.formatted(OURS + ", count(*) AS n"),
                BY_SORT.formatted(", n", ", count(*) AS n")));
    measure(
        "sequences, sliding frame",
        () ->
            jobs(
                spark,
                inputs.events(200_000, 1000, 0, false),
                FRAME.formatted("collect_sequence(item, time)"),
                FRAME.formatted("collect_list(item)")));
  }

  private static List<Contender> jobs(
      SparkSession spark, String input, String ours, String builtIn) {
    return new ArrayList<>(
        List.of(
            job(Contender.LIBRARY, ours, "ragged-parquet", input, spark),
            job(Contender.BUILT_IN, builtIn, "parquet", input, spark)));
  }

  private static Contender job(
      String tool, String sql, String format, String input, SparkSession spark) {
    Runnable job =
        () -> {
          spark.read().parquet(input).createOrReplaceTempView("events");
          spark.sql(sql).write().format(format).mode("append").save(Output.FOLDER);
        };
    String spelling =
        Pattern.compile("collect_\\w+|sort_array|row_number")
            .matcher(sql)
            .results()
            .map(MatchResult::group)
            .distinct()
            .collect(Collectors.joining(", "));
    return new JobContender(tool, spelling, () -> Contender.millisecondsOf(job), spark);
  }
}
