package io.sparkragged.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs random queries on every execution path, and compares them with the kernels' slow references.
 * {@code -Ddifferential.seed} gives the first case and {@code -Ddifferential.cases} their number.
 */
@ExtendWith(LocalSpark.class)
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("differential.seed", 0);
  private static final int CASES = Integer.getInteger("differential.cases", 4);
  private static final String REPLAY =
      "./mvnw test -pl spark-ops -am -Dtest=DifferentialTest"
          + " -Dsurefire.failIfNoSpecifiedTests=false -Ddifferential.cases=1 -Ddifferential.seed=";

  @Test
  void everyPathAgreesWithTheReferences(SparkSession spark, @TempDir Path files) {
    List<Engine> engines =
        Arrays.stream(Engine.Mode.values()).map(mode -> Engine.of(mode, spark)).toList();
    List<String> faults = new ArrayList<>();
    Coverage coverage = new Coverage();
    for (long seed = FIRST_SEED; seed < FIRST_SEED + CASES; seed++) {
      List<String> reports;
      try {
        Case given = Case.of(seed);
        coverage.add(given);
        reports = check(given, engines, spark, files.resolve("case" + seed).toString());
      } catch (Exception e) {
        reports = List.of("Seed " + seed + " could not be set up: " + Verdict.trace(e));
      }
      if (!reports.isEmpty()) {
        String fault = String.join("\n\n", reports) + "\n\nTo replay: " + REPLAY + seed + "\n";
        System.err.println(fault);
        faults.add(fault);
      }
    }
    System.out.println(coverage);
    assertThat(faults).withFailMessage(() -> String.join("\n", faults)).isEmpty();
  }

  @Test
  void everyRowFunctionHasARecipe() {
    assertThat(Recipe.ALL.stream().map(Recipe::function).distinct())
        .containsExactlyInAnyOrderElementsOf(
            FunctionCatalog.all().stream()
                .filter(function -> !function.isAggregate())
                .map(UnboundFunction::name)
                .toList());
  }

  private static List<String> check(
      Case given, List<Engine> engines, SparkSession spark, String folder) {
    Optional<String> written = Optional.of(folder).filter(any -> given.fitsParquet());
    written.ifPresent(path -> write(given, spark, path));
    // Planning takes most of the time, and a query is planned on one thread.
    return engines.parallelStream()
        .flatMap(engine -> engine.check(given, written).stream())
        .toList();
  }

  private static void write(Case given, SparkSession spark, String folder) {
    SparkSession.setActiveSession(spark);
    spark.conf().set("spark.sql.datetime.java8API.enabled", true);
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED");
    spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "CORRECTED");
    // Compiling code for so many columns takes longer than interpreting so few rows.
    spark.conf().set("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Generator random = new Generator(given.seed());
    given
        .columns()
        .toFrame(spark, given.columns().readBy(given.sql()))
        .coalesce(1)
        .write()
        .option("parquet.enable.dictionary", random.between(0, 2) > 0)
        .option("parquet.page.row.count.limit", random.oneOf("10", "20000"))
        .option("parquet.page.size.row.check.min", "1")
        .format(random.oneOf("parquet", "parquet", "ragged-parquet"))
        .save(folder);
  }
}
