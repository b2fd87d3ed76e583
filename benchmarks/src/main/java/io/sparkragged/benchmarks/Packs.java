package io.sparkragged.benchmarks;

import io.sparkragged.SequencePacker;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;

/** Best-fit packing of tokenized documents, from Parquet to Parquet. */
@Command(name = "packs", description = "Times packing against a Python packer in mapInArrow.")
final class Packs extends SparkLevel {
  /** {@code benchmarks/peers/map_in_arrow_peer.py} has the same. */
  private static final int LENGTH = 512;

  Packs() {
    rows = 300_000;
  }

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    measure("pack, Parquet to Parquet", () -> contenders("pack", true, spark, peers));
    measure("pack, Parquet to nowhere", () -> contenders("pack and discard", false, spark, peers));
  }

  @Override
  String setting() {
    return String.format(
        Locale.ROOT,
        "%,d documents, Spark %s",
        rows,
        org.apache.spark.package$.MODULE$.SPARK_VERSION());
  }

  private List<Contender> contenders(
      String workload, boolean writes, SparkSession spark, Peers peers) {
    String input = documents(spark);
    Supplier<DataFrameWriter<Row>> packs =
        () ->
            SequencePacker.of(spark.read().parquet(input), "input_ids", LENGTH)
                .pack()
                .write()
                .mode("append");
    Runnable write = () -> packs.get().format("ragged-parquet").save(Output.FOLDER);
    Runnable timed = writes ? write : () -> packs.get().format("noop").save();

    List<Contender> contenders = new ArrayList<>();
    contenders.add(
        new Packer(
            Contender.LIBRARY, "best_fit", write, () -> Contender.millisecondsOf(timed), spark));
    Worker.Task task = new Worker.Task(workload, input, Output.FOLDER, 0);
    for (Contender peer : peers.contenders(task, Peer.MAP_IN_ARROW)) {
      contenders.add(new Packer(peer.tool(), peer.spelling(), peer::digest, peer::time, spark));
    }
    return contenders;
  }

  /** Log-normal lengths with the median 90, cut to a pack's, and tokens by Zipf's law. */
  private String documents(SparkSession spark) {
    String token = "int(pow(50000, pmod(xxhash64(id, i), 1000000007) / 1000000007))";
    return Inputs.cached(
        "documents-" + rows,
        () ->
            spark
                .range(0, rows, 1, Inputs.FILES)
                .selectExpr("id", "least(%d, int(ceil(90 * exp(randn(1))))) AS n".formatted(LENGTH))
                .selectExpr("transform(sequence(1, n), i -> %s) AS input_ids".formatted(token))
                .write());
  }

  /** Packers count as equal if they give the same pieces, with under 0.1% of padding. */
  private record Packer(
      String tool, String spelling, Runnable write, DoubleSupplier timed, SparkSession spark)
      implements Contender {
    @Override
    public String digest() {
      Output.clear();
      write.run();
      Dataset<Row> packs = spark.read().parquet(Output.FOLDER);
      Row sizes = packs.selectExpr("max(size(input_ids))", "avg(size(input_ids))").first();
      if (sizes.getInt(0) > LENGTH || sizes.getDouble(1) < 0.999 * LENGTH) {
        throw new IllegalStateException(tool + " has the longest and the mean pack " + sizes);
      }
      return Digests.of(
          packs.selectExpr("explode(from_row_lengths(input_ids, lengths)) AS result"));
    }

    @Override
    public double time() {
      Output.clear();
      return timed.getAsDouble();
    }
  }
}
