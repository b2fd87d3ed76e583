package io.sparkragged.benchmarks;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

/** The {@code transform} job on input with a few bad rows, and on the same input without them. */
@Command(name = "bad-rows", description = "Times transform with --bad-rows against the plain job.")
final class BadRows extends SparkLevel {
  @Override
  void measureAll(SparkSession spark, Peers peers) {
    Inputs inputs = new Inputs(spark);
    measure(
        "bad rows, parquet",
        () ->
            contenders(
                spark,
                "parquet",
                inputs.lists(Shape.STANDARD, rows),
                inputs.listsWithBadLengths(rows)));
    measure(
        "bad rows, json",
        () ->
            contenders(
                spark,
                "json",
                inputs.jsonLines(shapeRows, false),
                inputs.jsonLines(shapeRows, true)));
  }

  private static List<Contender> contenders(
      SparkSession spark, String format, String clean, String faulty) {
    return List.of(
        job(spark, Contender.LIBRARY, "--input-format", format, "--input", clean),
        job(
            spark,
            Contender.LIBRARY + " --bad-rows",
            "--input-format",
            format,
            "--input",
            faulty,
            "--bad-rows",
            Output.FOLDER + "-bad"));
  }

  private static Contender job(SparkSession spark, String tool, String... options) {
    String call = Workload.REVERSE.call(Shape.STANDARD);
    String[] arguments =
        Stream.concat(
                Stream.of(
                    "transform",
                    "--with",
                    "result=" + call,
                    "--select",
                    "id,result",
                    "--output",
                    Output.FOLDER,
                    "--overwrite"),
                Stream.of(options))
            .toArray(String[]::new);
    return JobContender.ofCommand(tool, call, spark, arguments);
  }
}
