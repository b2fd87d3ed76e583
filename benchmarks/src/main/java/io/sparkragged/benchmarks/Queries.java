package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whole queries in local mode: read, apply one function, discard. */
@Command(
    name = "queries",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times whole queries against Spark's built-in SQL and prints a Markdown table.")
final class Queries implements Runnable {

  @Option(names = "--rows", description = "Rows of input, each a list of about 50 numbers.")
  long rows = 1_000_000;

  @Option(names = "--only", description = "A regular expression for names such as 'tile, parquet'.")
  Pattern only = Pattern.compile(".*");

  @Option(names = "--threads", description = "Spark's worker threads.")
  int threads = 2;

  @Option(names = "--warm-up", description = "Rounds that are not counted.")
  int warmUpRounds = 2;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  int rounds = 7;

  @Override
  public void run() {
    InterleavedRunner runner = new InterleavedRunner(warmUpRounds, rounds);
    SparkSession spark =
        SparkSession.builder()
            .master("local[" + threads + "]")
            .config("spark.ui.enabled", false)
            .getOrCreate();
    try {
      List<Measurement> measurements = new ArrayList<>();
      for (Source source : Source.values()) {
        List<Workload> chosen =
            Workload.ALL.stream().filter(each -> only.matcher(name(each, source)).find()).toList();
        if (chosen.isEmpty()) {
          continue;
        }
        Dataset<Row> input =
            source.open(Inputs.parquet(spark, "lists-" + rows, () -> Lists.generate(spark, rows)));
        for (Workload workload : chosen) {
          System.err.println("Measuring " + name(workload, source));
          measurements.add(runner.measure(name(workload, source), workload.contenders(input)));
        }
      }
      if (only.matcher("gradients").find()) {
        Dataset<Row> input =
            Inputs.parquet(
                spark, "gradients-" + 2 * rows, () -> Gradients.generate(spark, 2 * rows));
        measurements.add(runner.measure("gradients", Gradients.contenders(input)));
      }
      System.out.printf(
          "Spark %s, Java %s, local[%d], %,d rows, medians of %d rounds%n%n%s",
          spark.version(), Runtime.version(), threads, rows, rounds, Report.summary(measurements));
    } finally {
      spark.stop();
    }
  }

  private static String name(Workload workload, Source source) {
    return workload.name() + ", " + source.label();
  }
}
