package io.sparkragged.benchmarks;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The kernels alone, on one thread. */
@Command(
    name = "kernels",
    description = "Times the kernels against a memory copy and array libraries.")
final class Kernels extends Level {
  @Option(names = "--rows", description = "Lists of about 50 numbers, or slices of 64.")
  int rows = 32_768;

  Kernels() {
    // Each turn warms itself up: JMH by its iterations, a peer by a call that is not counted.
    warmUpRounds = 0;
  }

  @Override
  int threads() {
    return 1;
  }

  @Override
  String setting() {
    return String.format(Locale.ROOT, "%,d lists or slices", rows);
  }

  @Override
  void measureAll(Peers peers) {
    for (KernelCall call : KernelCall.values()) {
      try (KernelFixture fixture = new KernelFixture(call, rows)) {
        measure(call.label(), () -> contenders(call, fixture, peers));
      }
    }
  }

  private List<Contender> contenders(KernelCall call, KernelFixture fixture, Peers peers) {
    Path folder = Inputs.CACHE.resolve("kernels-" + rows);
    fixture.save(folder);
    List<Contender> contenders = new ArrayList<>();
    String digest = fixture.kernelDigest();
    contenders.add(
        new Jmh(Contender.LIBRARY, call.spelling, options("kernel", call, digest, true), digest));
    if (call == KernelCall.SEGMENT_SUM) {
      contenders.add(
          new Jmh(
              "without the Vector API",
              call.spelling,
              options("kernel", call, digest, false),
              digest));
    } else {
      contenders.add(
          new Jmh(
              "memory copy",
              "ArrowBuf.setBytes",
              options("memoryCopy", call, digest, true),
              fixture.memoryCopyDigest()));
    }
    Worker.Task task =
        new Worker.Task(call.label(), folder.toString(), "", KernelBenchmark.MILLISECONDS / 1e3);
    contenders.addAll(
        peers.contenders(task, Peer.TENSORFLOW, Peer.CAFFE2, Peer.NUMPY, Peer.POLARS));
    return contenders;
  }

  private Options options(String method, KernelCall call, String digest, boolean vectorApi) {
    // A run this short would time the growth of the heap, or the first touch of each page.
    Stream<String> smallFixedHeap = Stream.of("-Xms1g", "-Xmx1g", "-Xmn64m");
    Stream<String> flags =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(flag -> !flag.startsWith("-Xm"))
            .filter(flag -> vectorApi || !flag.contains("jdk.incubator.vector"));
    return new OptionsBuilder()
        .jvmArgs(Stream.concat(flags, smallFixedHeap).toArray(String[]::new))
        .param("digest", digest)
        .include(KernelBenchmark.class.getName() + "." + method + "$")
        .param("call", call.name())
        .param("rows", Integer.toString(rows))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT)
        .build();
  }

  private record Jmh(String tool, String spelling, Options options, String digest)
      implements Contender {

    @Override
    public double time() {
      try {
        return new Runner(options).runSingle().getPrimaryResult().getScore();
      } catch (RunnerException e) {
        throw new IllegalStateException("JMH failed on " + spelling, e);
      }
    }
  }
}
