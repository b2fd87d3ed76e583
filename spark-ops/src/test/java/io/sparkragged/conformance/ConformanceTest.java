package io.sparkragged.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs each case on every execution path, and on those with batches at three batch sizes. A tiny
 * query takes about as long with ten calls as with one, so cases share their queries if they can.
 */
@ExtendWith(LocalSpark.class)
class ConformanceTest {
  private static final int CASES_IN_A_QUERY = 12;

  @TestFactory
  List<DynamicTest> cases(SparkSession spark) {
    // With many fields, Spark would give up on column vectors and on whole-stage code.
    spark.conf().set("spark.sql.codegen.maxFields", 10_000);
    List<DynamicTest> tests = new ArrayList<>();
    Map<Kind, List<ConformanceCase>> kinds = new LinkedHashMap<>();
    for (ConformanceCase example : ConformanceCase.all()) {
      if (example.canShareAQuery()) {
        kinds.computeIfAbsent(Kind.of(example, spark), kind -> new ArrayList<>()).add(example);
      } else {
        tests.add(dynamicTest(example.name(), () -> checkAlone(example, spark)));
      }
    }
    for (List<ConformanceCase> alike : kinds.values()) {
      for (int first = 0; first < alike.size(); first += CASES_IN_A_QUERY) {
        List<ConformanceCase> group =
            alike.subList(first, Math.min(first + CASES_IN_A_QUERY, alike.size()));
        String name = "%s and %d more".formatted(group.get(0).name(), group.size() - 1);
        tests.add(dynamicTest(name, () -> checkTogether(group, spark)));
      }
    }
    return tests;
  }

  /**
   * What the cases of one query have in common. A projection of rows takes the direct paths only if
   * all of its calls have one.
   */
  private record Kind(int rows, boolean direct) {
    static Kind of(ConformanceCase example, SparkSession spark) {
      example.input(spark).createOrReplaceTempView("t");
      Dataset<Row> query = assertDoesNotThrow(() -> spark.sql(example.sql()), example.name());
      boolean needsArrow =
          query
              .queryExecution()
              .analyzed()
              .exists(node -> hasCall(node, call -> !call.function().hasDirectPath()));
      return new Kind(example.json().get("rows").size(), !needsArrow);
    }
  }

  /** Reports the cases that also fail alone, or else the failure of the shared query. */
  private static void checkTogether(List<ConformanceCase> group, SparkSession spark) {
    try {
      check(ConformanceCase.sideBySide(group), spark);
    } catch (Exception | AssertionError together) {
      assertAll(group.stream().map(example -> () -> checkAlone(example, spark)));
      throw together;
    }
  }

  private static void checkAlone(ConformanceCase example, SparkSession spark) {
    assertDoesNotThrow(() -> check(example, spark), example.name());
  }

  private static void check(ConformanceCase example, SparkSession spark) {
    Table table = Table.of(example.input(spark));
    table.onEveryPath(
        path -> {
          boolean batched = path.isVectorized();
          String where = example.name() + " on " + path;
          spark.conf().unset("spark.ragged.batchRows");
          spark.conf().set("spark.sql.adaptive.enabled", true);
          checkQuery(example, spark, batched, where);
          if (!path.isVectorized()) {
            return;
          }
          // Adaptive execution runs a job for each stage, and jobs are most of this test's time.
          spark.conf().set("spark.sql.adaptive.enabled", false);
          for (int batchRows : new int[] {1, 3}) {
            spark.conf().set("spark.ragged.batchRows", batchRows);
            checkQuery(example, spark, batched, where + " in batches of " + batchRows);
          }
        });
  }

  private static void checkQuery(
      ConformanceCase example, SparkSession spark, boolean batched, String where) {
    if (!example.errorWords().isEmpty()) {
      Failures.assertFails(
          where, () -> spark.sql(example.sql()).collectAsList(), example.errorWords());
      return;
    }
    Dataset<Row> query = spark.sql(example.sql());
    List<Row> rows = query.collectAsList();
    JsonNode expected = example.json().get("expect");
    assertThat(rows).as(where).hasSize(expected.size());
    for (int i = 0; i < rows.size(); i++) {
      assertThat(JsonValues.matches(expected.get(i), rows.get(i)))
          .withFailMessage(
              "%s: row %d is %s, not %s", where, i, Results.spell(rows.get(i)), expected.get(i))
          .isTrue();
    }
    example
        .types()
        .forEach(
            (column, type) ->
                assertThat(query.schema().fields()[column].dataType().catalogString())
                    .as(where)
                    .isEqualTo(type));
    assertThat(!Plans.batchOperators(query).isEmpty())
        .as("%s has a batch operator in%n%s", where, Plans.of(query))
        .isEqualTo(batched);
    if (batched) {
      assertThat(Plans.nodes(Plans.of(query)).filter(node -> hasCall(node, call -> true)))
          .as("the operators with calls of %s", where)
          .isSubsetOf(Plans.batchOperators(query));
    }
  }

  private static boolean hasCall(QueryPlan<?> node, Predicate<RaggedCall> wanted) {
    return Scala.list(node.expressions()).stream()
        .anyMatch(field -> field.exists(part -> part instanceof RaggedCall c && wanted.test(c)));
  }
}
