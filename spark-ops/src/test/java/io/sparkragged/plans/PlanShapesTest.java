package io.sparkragged.plans;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Puts calls into random plans, and compares each with the same plan around Spark's own functions.
 * {@code -Dplans.seed} gives the first plan and {@code -Dplans.count} their number.
 */
@ExtendWith(LocalSpark.class)
class PlanShapesTest {
  private static final Shapes.Step[] STEPS = Shapes.Step.values();
  private static final int FIRST_SEED = Integer.getInteger("plans.seed", 0);
  private static final int COUNT = Integer.getInteger("plans.count", 2 * STEPS.length);
  private static final Map<String, Object> CHEAPEST =
      Map.of(
          "spark.sql.adaptive.enabled",
          false,
          "spark.sql.codegen.factoryMode",
          "NO_CODEGEN",
          "spark.sql.codegen.wholeStage",
          false,
          "spark.sql.shuffle.partitions",
          1);

  @Test
  void callsGiveWhatTheirBuiltInTwinsGive(SparkSession spark, @TempDir Path folder) {
    Shapes.createTables(spark, folder.resolve("table").toString());
    List<String> faults = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (int seed = FIRST_SEED; seed < FIRST_SEED + COUNT; seed++) {
      Generator random = new Generator(seed);
      Map<String, Object> settings = drawSettings(random);
      set(spark, settings);
      Relation plan =
          new Shapes(spark, random).plan(STEPS[seed % STEPS.length], random.oneOf(0, 0, 1, 1, 2));
      String title =
          "-Dplans.count=1 -Dplans.seed=%d %s%n%s%n".formatted(seed, settings, plan.text());
      if (agreesWithCheapTwin(plan, spark, settings)) {
        continue;
      }
      // Under these settings Spark itself may fail, or give other rows.
      List<String> expected;
      try {
        expected = rows(plan, false);
      } catch (Exception e) {
        refused.add(title + ExceptionUtils.getRootCauseMessage(e));
        continue;
      }
      try {
        List<String> actual = rows(plan, true);
        if (!actual.equals(expected)) {
          faults.add(title + "gives    " + actual + "\nexpected " + expected);
        }
      } catch (Exception e) {
        faults.add(title + ExceptionUtils.getRootCauseMessage(e));
      }
    }
    System.out.printf("%d plans; Spark refused the twins of %d.%n", COUNT, refused.size());
    assertThat(faults).withFailMessage(() -> String.join("\n\n", faults)).isEmpty();
    assertThat(refused).hasSizeLessThanOrEqualTo(COUNT / 20);
  }

  /** Runs the twin in the cheapest way, and then the plan under the settings, which stay set. */
  private static boolean agreesWithCheapTwin(
      Relation plan, SparkSession spark, Map<String, Object> settings) {
    set(spark, CHEAPEST);
    Optional<List<String>> expected = rowsUnlessItFails(plan, false);
    CHEAPEST.keySet().forEach(spark.conf()::unset);
    set(spark, settings);
    return expected.isPresent() && expected.equals(rowsUnlessItFails(plan, true));
  }

  private static Optional<List<String>> rowsUnlessItFails(Relation plan, boolean usesLibrary) {
    try {
      return Optional.of(rows(plan, usesLibrary));
    } catch (Exception e) {
      return Optional.empty();
    }
  }

  private static void set(SparkSession spark, Map<String, Object> settings) {
    settings.forEach((key, value) -> spark.conf().set(key, value.toString()));
  }

  private static Map<String, Object> drawSettings(Generator random) {
    Map<String, Object> settings = new LinkedHashMap<>();
    settings.put("spark.sql.adaptive.enabled", random.oneIn(2));
    settings.put("spark.sql.ansi.enabled", random.oneIn(2));
    settings.put("spark.sql.autoBroadcastJoinThreshold", random.oneOf("-1", "10m"));
    settings.put("spark.sql.shuffle.partitions", random.oneOf(1, 3, 3));
    settings.put("spark.ragged.vectorized", !random.oneIn(5));
    settings.put("spark.ragged.batchRows", random.oneOf(2, 1024));
    return settings;
  }

  private static List<String> rows(Relation plan, boolean usesLibrary) {
    return Results.of(plan.frame().apply(usesLibrary)).stream().sorted().toList();
  }
}
