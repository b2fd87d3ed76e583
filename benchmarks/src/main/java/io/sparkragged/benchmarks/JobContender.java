package io.sparkragged.benchmarks;

import io.sparkragged.internal.job.Main;
import io.sparkragged.internal.job.Outcome;
import java.util.OptionalLong;
import java.util.function.DoubleSupplier;
import org.apache.spark.sql.SparkSession;

/** A job that writes to {@link Output}. Removing the last job's files is not timed. */
final class JobContender implements Contender {
  private final String tool;
  private final String spelling;
  private final DoubleSupplier timedJob;
  private final SparkSession spark;
  private OptionalLong written = OptionalLong.empty();

  JobContender(String tool, String spelling, DoubleSupplier timedJob, SparkSession spark) {
    this.tool = tool;
    this.spelling = spelling;
    this.timedJob = timedJob;
    this.spark = spark;
  }

  /** One of the library's commands, in the running session. */
  static JobContender ofCommand(
      String tool, String spelling, SparkSession spark, String... arguments) {
    Runnable job = () -> run(spark, arguments);
    return new JobContender(tool, spelling, () -> Contender.millisecondsOf(job), spark);
  }

  static void run(SparkSession spark, String... arguments) {
    Outcome outcome = Main.run(arguments, needs -> spark, System.out, System.err);
    if (outcome.status() != Outcome.SUCCESS) {
      throw new IllegalStateException(outcome.lastLine());
    }
  }

  @Override
  public String tool() {
    return tool;
  }

  @Override
  public String spelling() {
    return spelling;
  }

  @Override
  public String digest() {
    return Output.digestOf(this::time, spark);
  }

  @Override
  public double time() {
    Output.clear();
    double time = timedJob.getAsDouble();
    written = OptionalLong.of(Output.bytes());
    return time;
  }

  @Override
  public OptionalLong bytes() {
    return written;
  }
}
