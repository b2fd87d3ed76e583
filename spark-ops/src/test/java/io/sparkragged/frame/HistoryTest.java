package io.sparkragged.frame;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.EventLog;
import io.sparkragged.EventWindow;
import io.sparkragged.testkit.LocalSpark;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class HistoryTest {
  private static final List<String> ITEM = List.of("item");

  private SparkSession spark;
  private Dataset<Row> events;
  private Dataset<Row> rows;

  @BeforeEach
  void makeLog(SparkSession spark) {
    this.spark = spark;
    events =
        spark
            .range(0, 3000, 1, 3)
            .selectExpr(
                "nullif(pmod(hash(id), 30), 0) AS user",
                "nullif(pmod(hash(id, 1), 60), 7) AS time",
                "nullif(concat('i', pmod(hash(id, 2), 9)), 'i0') AS item",
                "id AS line");
    rows =
        spark
            .range(0, 200, 1, 2)
            .selectExpr(
                "id", "nullif(pmod(xxhash64(id), 33), 0) AS user", "nullif(id % 64, 9) AS at");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1g", "3k"})
  void listsAreThoseOfARangeJoin(String memory) {
    spark.conf().set("spark.ragged.maxAggregateBytes", memory);
    spark.conf().set("spark.sql.shuffle.partitions", 3);
    EventLog log = EventLog.of(events, "user", "time");
    List<String> both = List.of("item", "line");
    assertLists(log.history(rows, "at", both, 5), "e.user = r.user AND time < at", true);
    assertLists(
        log.keepingNullKeys().history(rows, "at", both, EventWindow.of(5).inclusive().within(1.5)),
        "e.user <=> r.user AND time BETWEEN at - 1.5 AND at",
        true);
    assertLists(
        log.future(rows, "at", both, EventWindow.of(5).within(2)),
        "e.user = r.user AND time >= at AND time < at + 2",
        false);
  }

  /** The events from the time of a row on are changed, dropped and doubled. */
  @Test
  void noEventAtOrAfterARowsTimeChangesItsHistory() {
    for (int now : new int[] {0, 20, 41}) {
      Dataset<Row> later = events.where("time >= " + now);
      Dataset<Row> changed =
          events
              .where("time < " + now)
              .union(later.where("line % 3 > 0").withColumn("item", expr("'leak'")))
              .union(later.withColumn("time", functions.lit(now)))
              .union(later.withColumn("user", expr("user + 1")));
      Dataset<Row> asking = rows.where("at <= " + now);
      assertThat(
              EventLog.of(changed, "user", "time").history(asking, "at", ITEM, 9).collectAsList())
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              EventLog.of(events, "user", "time").history(asking, "at", ITEM, 9).collectAsList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tinyint(n - 127) | n - 127L | 1 | [2] | [3]",
        "n + 9223372036854775800 | n + 9223372036854775800 | 1E30 | [1, 2] | [3, 4, 5]",
        "n + 1700000000 | n + 1700000000D | 1.5 | [2] | [3, 4]",
        "float(n / 8) | float(n / 8) | 0.125 | [2] | [3]",
        "CAST(n / 100 AS decimal(38, 2)) | CAST(n / 100 AS decimal(38, 2)) | 0.015 | [2] | [3, 4]",
        "date_from_unix_date(n) | date_from_unix_date(n) | PT36H | [2] | [3, 4]",
        "timestamp_micros(n) | timestamp_micros(n) | PT0.000002S | [1, 2] | [3, 4]",
        "timestamp(date_from_unix_date(n)) | date_from_unix_date(n) | P1D | [2] | [3]",
        "repeat('a', n) | repeat('a', n) | | [1, 2] | [3, 4, 5]"
      })
  void timesOfAnyTypeAreComparedExactly(
      String time, String at, String within, String history, String future) {
    Dataset<Row> numbers = spark.sql("SELECT 0 AS k, explode(sequence(1, 5)) AS n");
    EventLog log = EventLog.of(numbers.withColumn("t", expr(time)), "k", "t");
    EventWindow window = EventWindow.of(9);
    if (within != null) {
      window =
          within.startsWith("P")
              ? window.within(Duration.parse(within))
              : window.within(new BigDecimal(within));
    }
    Dataset<Row> third = numbers.where("n = 3").withColumn("at", expr(at));
    Row lists =
        log.future(log.history(third, "at", List.of("n"), window), "at", List.of("n"), window)
            .first();
    assertThat(lists.getList(3) + " " + lists.getList(4)).isEqualTo(history + " " + future);
  }

  @Test
  void rowsKeepColumnsOfAnyTypeAndName() {
    Dataset<Row> log =
        spark.sql(
            """
            SELECT -0D AS `k.1`, 'a' AS `k``2`, id AS t, array(named_struct('x', id)) AS `v v`, NULL AS none,
              map(id, array('m')) AS m, make_interval(int(id)) AS i, id > 0 AS flag, 1.5BD AS d
            FROM range(3)
            """);
    Dataset<Row> asking = log.withColumn("k.1", expr("0"));
    Dataset<Row> result =
        EventLog.of(log, List.of("K.1", "k`2"), List.of("t"))
            .history(asking, "T", List.of("v v", "none", "t"), EventWindow.of(1).prefix("last "));
    assertThat(result.drop("last v v", "last none", "last t").schema()).isEqualTo(asking.schema());
    assertThat(result.drop("last v v", "last none", "last t").collectAsList())
        .containsExactlyInAnyOrderElementsOf(asking.collectAsList());
    assertThat(
            result
                .orderBy("t")
                .selectExpr("string(struct(`last v v`, `last none`, `last t`))")
                .collectAsList())
        .extracting(row -> row.getString(0))
        .containsExactly("{[], [], []}", "{[[{0}]], [null], [0]}", "{[[{1}]], [null], [1]}");
  }

  @Test
  void theResultIsAnOrdinaryTable(@TempDir Path folder) {
    events.write().mode("append").parquet(folder.toString());
    Dataset<Row> stored = spark.read().parquet(folder.toString());
    Dataset<Row> result = EventLog.of(stored, "user", "time").history(stored, "time", ITEM, 3);
    Dataset<Row> narrow = result.select("history_item");
    assertThat(narrow.collectAsList()).hasSize(3000);
    assertThat(narrow.queryExecution().executedPlan().toString())
        .contains("RaggedSweep")
        .doesNotContain("line", "ColumnarToRow");
    assertThatThrownBy(() -> result.select("_metadata")).hasMessageContaining("cannot be resolved");
    assertThat(result.limit(2000).count()).isEqualTo(2000);
    assertThat(result.orderBy("line").limit(50).collectAsList())
        .extracting(row -> row.getLong(3))
        .isSorted()
        .hasSize(50);
    assertThat(
            result
                .as("a")
                .join(result.as("b"), expr("a.line = b.line + 1"))
                .where("a.history_item != b.history_item")
                .count())
        .isBetween(2000L, 2999L);
    result.createOrReplaceTempView("histories");
    assertThat(
            spark.sql("SELECT (SELECT max(size(history_item)) FROM histories)").first().getInt(0))
        .isEqualTo(3);
    assertThat(
            EventLog.of(stored.limit(0), "user", "time")
                .history(rows, "at", ITEM, 3)
                .where("size(history_item) = 0")
                .count())
        .isEqualTo(200);
    assertThat(
            EventLog.of(stored, "user", "time")
                .history(rows.where("id < 0"), "at", ITEM, 3)
                .collectAsList())
        .isEmpty();
  }

  @Test
  void wrongCallsAreRefusedAtOnce() {
    EventLog log = EventLog.of(events.withColumn("tags", expr("map()")), "user", "time");
    Map<String, Runnable> calls =
        Map.of(
            "the rows have no column 'user'",
            () -> log.history(rows.drop("user"), "at", ITEM, 1),
            "'time' has the type int, but the rows' 'at' has the type string",
            () -> log.history(rows.withColumn("at", expr("'1'")), "at", ITEM, 1),
            "already have a column 'future_item'",
            () -> log.future(log.future(rows, "at", ITEM, 1), "at", ITEM, 1),
            "collected twice",
            () -> log.history(rows, "at", List.of("item", "ITEM"), 1),
            "cannot order",
            () -> log.history(rows, "at", List.of("tags"), 1),
            "within is a duration, but the time 'time' has the type bigint",
            () -> log.history(rows, "at", ITEM, EventWindow.of(1).within(Duration.ofDays(1))),
            "within must be finite and at least 0",
            () -> EventWindow.of(1).within(-1),
            "the maximum length is -1",
            () -> log.history(rows, "at", ITEM, -1));
    calls.forEach(
        (words, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words));
    EventLog hashed =
        EventLog.of(events.withColumn("time", expr("xxhash64(time)")), "user", "time");
    assertThatThrownBy(
            () -> hashed.history(rows.withColumn("at", expr("1D")), "at", ITEM, 1).collectAsList())
        .hasMessageContaining("too large to compare with floating-point numbers");
    spark.conf().set("spark.ragged.maxRowElements", 3);
    assertThatThrownBy(() -> log.history(rows, "at", ITEM, 4).collectAsList())
        .hasMessageContainingAll(
            "history: the result would hold", "spark.ragged.maxRowElements is 3");
  }

  private void assertLists(Dataset<Row> actual, String condition, boolean last) {
    events.createOrReplaceTempView("e");
    rows.createOrReplaceTempView("r");
    String query =
        """
        SELECT id, user, at, kept.item, kept.line FROM (
          SELECT *, slice(found, %s, 5) AS kept FROM (
            SELECT id, r.user, at,
              sort_array(collect_list(struct(time, item, line)) FILTER (WHERE line IS NOT NULL)) AS found
            FROM r LEFT JOIN e ON %s GROUP BY id, r.user, at))
        """
            .formatted(last ? "greatest(1, size(found) - 4)" : "1", condition);
    assertThat(actual.collectAsList())
        .containsExactlyInAnyOrderElementsOf(spark.sql(query).collectAsList());
  }
}
