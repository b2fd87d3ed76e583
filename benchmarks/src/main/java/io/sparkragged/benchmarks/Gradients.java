package io.sparkragged.benchmarks;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;

/** Sparse gradients of 64 floats, the same on every run, summed by id. */
final class Gradients {
  static final int WIDTH = 64;

  private static final int IDS = 100_000;
  private static final double DEVIATION = 0.05;
  private static final double GRID = 0x1p-32;

  private Gradients() {}

  /** Small ids are the most frequent. */
  static Dataset<Row> generate(SparkSession spark, long rows) {
    registerRandomSlice(spark);
    return spark
        .range(0, rows, 1, Inputs.FILES)
        .selectExpr(
            "bigint(%d * pow(pmod(xxhash64(id), 1000003) / 1000003, 4)) AS id".formatted(IDS),
            "random_slice(id) AS gradient");
  }

  static void registerRandomSlice(SparkSession spark) {
    spark
        .udf()
        .register(
            "random_slice",
            (UDF1<Long, float[]>) Gradients::slice,
            DataTypes.createArrayType(DataTypes.FloatType));
  }

  /**
   * Normally distributed floats, of which nine in ten use every bit. As multiples of 2⁻³² they add
   * up exactly in a double while the sum is below 2²¹, so the order of adding changes no digest.
   */
  private static float[] slice(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    float[] slice = new float[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
      slice[i] = (float) (Math.rint(random.nextGaussian(0, DEVIATION) / GRID) * GRID);
    }
    return slice;
  }

  /** The library comes first. */
  static List<Contender> contenders(Dataset<Row> input) {
    String sums =
        IntStream.range(0, WIDTH)
            .mapToObj(i -> "float(sum(gradient[" + i + "]))")
            .collect(Collectors.joining(", ", "array(", ")"));
    String ours = "segment_agg(gradient, 'sum')";
    return List.of(
        byId(Contender.LIBRARY, ours, ours, input),
        byId(Contender.BUILT_IN, "array(float(sum(gradient[0])), ...)", sums, input));
  }

  private static Contender byId(
      String tool, String spelling, String aggregate, Dataset<Row> input) {
    Dataset<Row> sums = input.groupBy("id").agg(functions.expr(aggregate).as("result"));
    return new QueryContender(tool, spelling, sums, () -> Digests.of(sums));
  }
}
