package io.sparkragged.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The server's side of a Spark Connect call, which must work on every Spark line. */
@ExtendWith(LocalSpark.class)
class CallSourceTest {
  private static final String FIT =
      "{'on': {'class': 'Vocabulary'}, 'method': 'fit', 'arguments': [{'object': 0}, 'id']}";

  @Test
  void takesViewsAndConstantsAndServesTheResult(SparkSession spark) {
    spark.sql("SELECT array(1, 2) AS ids").createOrReplaceTempView("lists");
    spark.range(1).selectExpr("9 AS separator").createOrReplaceTempView("constants");
    String packer =
        "{'on': {'class': 'SequencePacker'}, 'method': 'of', 'arguments': [{'object': 0}, 'ids', 4]}";
    String separated =
        "{'on': %s, 'method': 'separators', 'arguments': [{'constants': {'object': 1}}]}"
            .formatted(packer);

    String reply =
        call(
            spark,
            "{'on': %s, 'method': 'pack', 'arguments': []}".formatted(separated),
            "[{'view': 'lists'}, {'view': 'constants'}]");

    assertThat(reply).isEqualTo("{}");
    assertThat(spark.sql("SELECT * FROM ragged_result('it')").first().getList(0))
        .containsExactly(1, 2, 9);
    assertThat(spark.catalog().tableExists("lists")).isFalse();
  }

  @Test
  void callsNothingButThePublicMethodsOfTheOperations(SparkSession spark) {
    for (String request :
        List.of(
            "{'on': {'class': 'System'}, 'method': 'gc', 'arguments': []}",
            "{'on': {'session': null}, 'method': 'version', 'arguments': []}",
            "{'on': {'class': 'Vocabulary'}, 'method': 'encoder', 'arguments': [null, null]}")) {
      assertThat(call(spark, request, "[]")).contains("error", "The spark-ragged jar has no");
    }
  }

  @Test
  void namesItsJobsAndThenGivesTheUsersDescriptionBack(SparkSession spark) throws Exception {
    BlockingQueue<String> descriptions = new LinkedBlockingQueue<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            String description = job.properties().getProperty("spark.job.description", "");
            if (description.contains("day 7")) {
              descriptions.add(description);
            }
          }
        };
    spark.range(3).createOrReplaceTempView("ids");
    spark.sparkContext().addSparkListener(listener);
    spark.sparkContext().setJobDescription("day 7");
    try {
      call(spark, FIT, "[{'view': 'ids'}]");

      assertThat(descriptions.poll(30, TimeUnit.SECONDS)).isEqualTo("Vocabulary.fit (day 7)");
      assertThat(spark.sparkContext().getLocalProperty("spark.job.description")).isEqualTo("day 7");
    } finally {
      spark.sparkContext().setJobDescription(null);
      spark.sparkContext().removeSparkListener(listener);
    }
  }

  private static String call(SparkSession spark, String request, String objects) {
    return spark
        .read()
        .format(CallSource.class.getName())
        .option("request", request.replace('\'', '"'))
        .option("objects", objects.replace('\'', '"'))
        .options(Map.of("result", "it", "drop", "[]", "release", "[]"))
        .load()
        .collectAsList()
        .get(0)
        .getString(0);
  }
}
