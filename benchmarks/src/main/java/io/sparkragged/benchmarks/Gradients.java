package io.sparkragged.benchmarks;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Sparse gradients of 64 floats, the same on every run, summed by id. */
final class Gradients {
  private static final int WIDTH = 64;
  private static final int IDS = 100_000;

  private Gradients() {}

  /** Small ids are the most frequent. The values are multiples of 1/1024, so sums are exact. */
  static Dataset<Row> generate(SparkSession spark, long rows) {
    return spark
        .range(0, rows, 1, Inputs.FILES)
        .selectExpr(
            "bigint(%d * pow(pmod(xxhash64(id), 1000003) / 1000003, 4)) AS key".formatted(IDS),
            "transform(sequence(1, %d), i -> float(pmod(hash(id, i), 2000001) - 1000000) / 1024f) AS wide"
                .formatted(WIDTH))
        .selectExpr("key AS id", "CAST(wide AS array<float>) AS gradient");
  }

  /** The library comes first. */
  static List<Contender> contenders(Dataset<Row> input) {
    String sums =
        IntStream.range(0, WIDTH)
            .mapToObj(i -> "float(sum(gradient[" + i + "]))")
            .collect(Collectors.joining(", ", "array(", ")"));
    String ours = "segment_agg(gradient, 'sum')";
    return List.of(
        new QueryContender(Contender.LIBRARY, ours, () -> byId(input, ours)),
        new QueryContender(
            Contender.BUILT_IN, "array(float(sum(gradient[0])), ...)", () -> byId(input, sums)));
  }

  private static Dataset<Row> byId(Dataset<Row> input, String aggregate) {
    return input.groupBy("id").agg(org.apache.spark.sql.functions.expr(aggregate).as("result"));
  }
}
