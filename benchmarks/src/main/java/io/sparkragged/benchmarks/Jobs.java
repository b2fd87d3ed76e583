package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whole jobs: read Parquet, apply one function, write the ids and results as snappy Parquet. */
@Command(name = "jobs", description = "Times Parquet to Parquet against Spark, Polars and DuckDB.")
final class Jobs extends SparkLevel {
  @Option(names = "--format", description = "The data source with which the library writes.")
  String format = "ragged-parquet";

  Jobs() {
    // The check of the results has already run each job once.
    warmUpRounds = 0;
  }

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    for (Shape shape : List.of(Shape.STANDARD, Shape.FEW_NUMBERS, Shape.FEW_STRINGS)) {
      for (Workload workload : Workload.values()) {
        measure(name(workload, "job", shape), () -> contenders(workload, shape, spark, peers));
      }
    }
  }

  private List<Contender> contenders(
      Workload workload, Shape shape, SparkSession spark, Peers peers) {
    String input = new Inputs(spark).lists(shape, standardRowsOf(shape));
    List<Contender> contenders = new ArrayList<>();
    contenders.add(sparkJob(Contender.LIBRARY, workload.call(shape), format, input, spark));
    for (String sql : workload.builtIn(shape)) {
      contenders.add(sparkJob(Contender.BUILT_IN, sql, "parquet", input, spark));
    }
    if (shape == Shape.STANDARD) {
      Worker.Task task = new Worker.Task(workload.label() + " job", input, Output.FOLDER, 0);
      for (Contender peer : peers.contenders(task, Peer.POLARS, Peer.DUCKDB)) {
        contenders.add(new JobContender(peer.tool(), peer.spelling(), peer::time, spark));
      }
    }
    return contenders;
  }

  private static Contender sparkJob(
      String tool, String expression, String format, String input, SparkSession spark) {
    Runnable job =
        () ->
            spark
                .read()
                .parquet(input)
                .selectExpr("id", expression + " AS result")
                .write()
                .format(format)
                .option("compression", "snappy")
                .mode("append")
                .save(Output.FOLDER);
    return new JobContender(tool, expression, () -> Contender.millisecondsOf(job), spark);
  }
}
