package io.sparkragged.internal.job;

import static io.sparkragged.functions.reverse_sequence;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.size;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the examples of the README and the pages on jobs, as they are printed there. */
@ExtendWith(LocalSpark.class)
class ManualExamplesTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Set<String> PATH_OPTIONS =
      Set.of("--input", "--output", "--bad-rows", "--previous");
  private static final Pattern SHELL_WORD = Pattern.compile("(['\"])(.*?)\\1|([^\\s\\\\]+)");

  @ParameterizedTest
  @ValueSource(strings = {"README.md", "docs/jobs.md"})
  void commandPrintsItsTableOnTheBatchOperator(String page, SparkSession spark) throws Exception {
    PlanOfKernels plan = new PlanOfKernels();
    spark.listenerManager().register(plan);

    Run run = Run.of(spark, arguments(firstBlock(page, "sh"))).assertSucceeded();

    assertThat(run.out().strip()).isEqualToNormalizingNewlines(firstBlock(page, "text"));
    assertThat(plan.text.get(30, SECONDS)).containsPattern("(?m)^[ :+*()\\d-]*Ragged\\w+");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"## sequences", "## history", "## pack", "## aggregate-gradients", "## describe"})
  void commandPrintsWhatItsSectionShows(String section, SparkSession spark) throws IOException {

    Run run = Run.of(spark, arguments(firstBlock("docs/jobs.md", section, "sh"))).assertSucceeded();

    assertThat(run.out().strip())
        .isEqualToNormalizingNewlines(firstBlock("docs/jobs.md", section, "text"));
  }

  @Test
  void textFileCommandPrintsItsTable(SparkSession spark) throws IOException {
    Run run = Run.of(spark, arguments(firstBlock("docs/text-files.md", "sh"))).assertSucceeded();
    assertThat(run.out().strip())
        .isEqualToNormalizingNewlines(firstBlock("docs/text-files.md", "text"));
    assertThat(ROOT.resolve("examples/orders.csv"))
        .hasContent(firstBlock("docs/text-files.md", "csv"));
  }

  @Test
  void commandsOnInputAndOutputWriteWhatThePageSays(SparkSession spark, @TempDir Path folder)
      throws IOException {
    List<Run> runs = runAll(text("docs/input-output.md"), spark, folder);

    assertThat(folder.resolve("records")).isDirectoryContaining("glob:**.tfrecord");
    assertThat(runs.get(2).out()).contains("items", "counts");
    assertThat(runs.get(4).table()).hasSize(3).allMatch(row -> row.matches(".*\\|(user|ada)"));
    Path baskets = folder.resolve("baskets.csv.gz");
    assertThat(baskets).isDirectoryContaining("glob:**.csv.gz");
    assertThat(Run.transform(spark, baskets, "--select", "user,items").table())
        .containsExactly("user|items", "ada|[11, 12, 13]", "bo|[-1]", "cy|[21, 22]", "di|[-1]");
  }

  @Test
  void dailyRunsGiveTheRowsOfOneRun(SparkSession spark, @TempDir Path folder) throws IOException {
    runAll(
        StringUtils.substringBetween(text("docs/jobs.md"), "### A daily run", "## pack"),
        spark,
        folder);

    assertThat(Run.transform(spark, folder.resolve("latest"), "--select", "user,item").table())
        .containsExactlyInAnyOrder("user|item", "ada|[12, 13]", "bo|[31]", "cy|[21, 22]");
  }

  @Test
  void commandsOnBadRowsSetOneAsideAndPrintIt(SparkSession spark, @TempDir Path folder)
      throws IOException {
    List<Run> runs = runAll(text("docs/bad-rows.md"), spark, folder);

    String account = "read 4 rows: 3 good, 1 bad";
    assertThat(ROOT.resolve("docs/bad-rows.md")).content(UTF_8).contains(account);
    assertThat(runs.get(0).lastLine()).containsIgnoringCase(account);
    assertThat(runs.get(1).table()).hasSize(2).last().asString().contains("reverse_sequence");
  }

  @Test
  void queryGivesTheResultInItsComment(SparkSession spark) throws IOException {
    String query = firstBlock("README.md", "sql");
    assertThat(query).endsWith("-- " + spark.sql(query).first().getList(0));
  }

  @Test
  void javaSnippetIsCodeThatRuns(SparkSession spark) throws IOException {
    Dataset<Row> baskets = spark.sql("SELECT array(1, 2, 3) AS items");
    Dataset<Row> reversed =
        baskets.select(reverse_sequence(col("items"), size(col("items"))).as("reversed"));

    assertThat(reversed.first().getList(0)).containsExactly(3, 2, 1);
    Path source = Path.of("src/test/java", getClass().getName().replace('.', '/') + ".java");
    assertThat(Files.readString(source))
        .containsIgnoringWhitespaces(firstBlock("README.md", "java"));
  }

  /** Runs a page's commands in turn, as if in a folder that starts with only the examples. */
  private static List<Run> runAll(String text, SparkSession spark, Path folder) throws IOException {
    List<Run> runs = new ArrayList<>();
    Matcher block = Pattern.compile("(?s)```sh\\R(.*?)\\R```").matcher(text);
    while (block.find()) {
      Object[] words = arguments(block.group(1));
      for (int i = 1; i < words.length; i++) {
        if (PATH_OPTIONS.contains(words[i - 1].toString())) {
          words[i] = folder.resolve(words[i].toString());
        }
      }
      runs.add(Run.of(spark, words).assertSucceeded());
    }
    return runs;
  }

  private static String text(String page) throws IOException {
    return Files.readString(ROOT.resolve(page));
  }

  private static String firstBlock(String page, String language) throws IOException {
    return firstBlock(page, "", language);
  }

  private static String firstBlock(String page, String heading, String language)
      throws IOException {
    Matcher block =
        Pattern.compile("(?s)" + heading + ".*?```" + language + "\\R(.*?)\\R```")
            .matcher(Files.readString(ROOT.resolve(page)));
    assertThat(block.find()).as("%s has a block of %s", page, language).isTrue();
    return block.group(1);
  }

  private static Object[] arguments(String command) {
    assertThat(command).startsWith("bin/spark-ragged ");
    return SHELL_WORD
        .matcher(command)
        .results()
        .skip(1)
        .map(word -> word.group(2) != null ? word.group(2) : word.group(3))
        .map(word -> word.startsWith("examples/") ? ROOT.resolve(word).toString() : word)
        .toArray();
  }

  /** Picks the query that calls the kernels out of those that a job runs. */
  private static final class PlanOfKernels implements QueryExecutionListener {
    final CompletableFuture<String> text = new CompletableFuture<>();

    @Override
    public void onSuccess(String action, QueryExecution query, long nanoseconds) {
      if (query.analyzed().toString().contains("_sequence")) {
        text.complete(query.executedPlan().toString());
      }
    }

    @Override
    public void onFailure(String action, QueryExecution query, Exception failure) {
      text.completeExceptionally(failure);
    }
  }
}
