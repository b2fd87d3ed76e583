package io.sparkragged.frame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.EventLog;
import io.sparkragged.EventWindow;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalSpark.class)
class EventLogTest {
  private static final Page PAGE = new Page("events.md");

  @Test
  void examplesPrintTheirTables(SparkSession spark) throws IOException {
    PAGE.assertJavaIsIn(getClass());
    assertThat(String.join("", PAGE.blocks("text"))).isEqualTo(Page.printed(() -> example(spark)));
  }

  @Test
  void namesAreTextAndNullKeysAreLeftOutUnlessKept(SparkSession spark) {
    EventLog log =
        EventLog.of(
            spark.sql(
                "VALUES (1, 1, 0, 9), (1, 1, 0, 8), (1, NULL, 0, 7) AS t(`a.b`, c, t, `v``w`)"),
            List.of("A.B", "c"),
            List.of("t"));
    assertThat(log.sequences(List.of("v`w")).collectAsList())
        .extracting(row -> row.getList(2))
        .containsExactly(List.of(8, 9));
    assertThat(log.keepingNullKeys().sequences(List.of("v`w")).count()).isEqualTo(2);
    assertThatThrownBy(() -> log.sequences(List.of("c"))).hasMessageContaining("'c' twice");
    assertThatThrownBy(() -> log.sequences(List.of())).hasMessageContaining("at least one column");
  }

  private static void example(SparkSession spark) {
    Dataset<Row> events =
        spark.sql(
            "VALUES ('ada', 3, 'egg', 30), ('ada', 1, 'tea', 10), ('ada', 2, 'jam', 20)"
                + " AS t(user, time, item, price)");
    EventLog.of(events, "user", "time").sequences(List.of("item", "price"), 2).show();

    Dataset<Row> shown = spark.sql("VALUES ('ada', 2), ('ada', 9), ('bo', 9) AS t(user, at)");
    EventLog log = EventLog.of(events, "user", "time");
    Dataset<Row> features = log.history(shown, "at", List.of("item", "price"), 2);
    log.future(features, "at", List.of("item"), EventWindow.of(10).within(5))
        .orderBy("user", "at")
        .show();
  }
}
