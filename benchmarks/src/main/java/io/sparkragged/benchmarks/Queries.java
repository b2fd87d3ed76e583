package io.sparkragged.benchmarks;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

/** Whole queries in local mode: read, apply one function, discard. */
@Command(name = "queries", description = "Times queries against SQL, UDFs, Comet and DuckDB.")
final class Queries extends SparkLevel {
  @Override
  void measureAll(SparkSession spark, Peers peers) {
    JavaUdfs.register(spark);
    for (Source source : Source.values()) {
      measureShape(spark, Shape.STANDARD, source, peers);
    }
    measure("gradients", () -> gradients(spark, peers));
    for (Shape shape : EnumSet.range(Shape.SHORT, Shape.PASS_THROUGH)) {
      for (Source source : Source.values()) {
        measureShape(spark, shape, source, peers);
      }
    }
    for (Workload workload : Workload.values()) {
      measure(
          workload.label() + ", inside IF",
          () -> inside(call -> "if(id % 4 > 0, " + call + ", items)", workload, spark));
      measure(
          workload.label() + ", inside a lambda",
          () -> inside(call -> "transform(array(items), items -> " + call + ")", workload, spark));
    }
    for (Workload workload : Workload.values()) {
      measure(
          workload.label() + ", ten times the rows",
          () -> ScaledQuery.contenders(workload, spark, shapeRows));
    }
  }

  private void measureShape(SparkSession spark, Shape shape, Source source, Peers peers) {
    try (Source.Table table =
        source.open(spark, () -> new Inputs(spark).lists(shape, standardRowsOf(shape)))) {
      for (Workload workload : Workload.values()) {
        measure(
            name(workload, source.label(), shape),
            () -> contenders(workload, shape, source, table, peers));
      }
    }
  }

  private static List<Contender> contenders(
      Workload workload, Shape shape, Source source, Source.Table table, Peers peers) {
    List<Contender> contenders = new ArrayList<>();
    contenders.add(
        QueryContender.selecting(Contender.LIBRARY, workload.call(shape), table.rows(), shape));
    for (String sql : workload.builtIn(shape)) {
      contenders.add(QueryContender.selecting(Contender.BUILT_IN, sql, table.rows(), shape));
    }
    if (shape == Shape.STANDARD) {
      contenders.add(
          QueryContender.selecting(JavaUdfs.TOOL, workload.javaUdf, table.rows(), shape));
      if (source == Source.PARQUET) {
        Worker.Task task = new Worker.Task(workload.label(), table.folder(), "", 0);
        contenders.addAll(peers.contenders(task, Peer.ARROW_UDF, Peer.COMET));
      }
    }
    return contenders;
  }

  private List<Contender> gradients(SparkSession spark, Peers peers) {
    String input = new Inputs(spark).gradients(2 * rows);
    List<Contender> contenders = new ArrayList<>(Gradients.contenders(spark.read().parquet(input)));
    Worker.Task task = new Worker.Task("gradients", input, Output.FOLDER, 0);
    for (Contender peer : peers.contenders(task, Peer.DUCKDB)) {
      contenders.add(new CheckedByFile(peer, spark));
    }
    return contenders;
  }

  private List<Contender> inside(
      UnaryOperator<String> around, Workload workload, SparkSession spark) {
    Shape shape = Shape.STANDARD;
    Dataset<Row> input = spark.read().parquet(new Inputs(spark).lists(shape, shapeRows));
    return List.of(
        QueryContender.selecting(
            Contender.LIBRARY, around.apply(workload.call(shape)), input, shape),
        QueryContender.selecting(JavaUdfs.TOOL, around.apply(workload.javaUdf), input, shape));
  }

  /** A peer that discards its result when timed, and writes it to {@link Output} for a digest. */
  private record CheckedByFile(Contender peer, SparkSession spark) implements Contender {
    @Override
    public String tool() {
      return peer.tool();
    }

    @Override
    public String spelling() {
      return peer.spelling();
    }

    @Override
    public String digest() {
      return Output.digestOf(peer::digest, spark);
    }

    @Override
    public double time() {
      return peer.time();
    }
  }
}
