package io.sparkragged.benchmarks;

import java.util.concurrent.TimeUnit;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.complex.ListVector;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** One short JMH run. {@link Kernels} starts one in each round, between the peers' turns. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Measurement(iterations = 1, time = KernelBenchmark.MILLISECONDS, timeUnit = TimeUnit.MILLISECONDS)
public class KernelBenchmark {
  static final int MILLISECONDS = 300;

  @Param public KernelCall call = KernelCall.REVERSE;

  @Param("32768")
  public int rows;

  /** The result that the kernel must give in this JVM, whose flags may differ from its parent's. */
  @Param("")
  public String digest = "";

  @SuppressWarnings("NullAway.Init") // JMH calls open() first.
  private KernelFixture fixture;

  @Setup
  public void open() {
    fixture = new KernelFixture(call, rows);
    if (!digest.isEmpty() && !digest.equals(fixture.kernelDigest())) {
      throw new IllegalStateException(call + " gives another result in this JVM");
    }
  }

  @Benchmark
  @Warmup(iterations = 4, time = MILLISECONDS, timeUnit = TimeUnit.MILLISECONDS)
  public ListVector kernel() {
    return fixture.kernel();
  }

  @Benchmark
  @Warmup(iterations = 1, time = MILLISECONDS, timeUnit = TimeUnit.MILLISECONDS)
  public ArrowBuf memoryCopy() {
    return fixture.memoryCopy();
  }

  @TearDown
  public void close() {
    fixture.close();
  }
}
