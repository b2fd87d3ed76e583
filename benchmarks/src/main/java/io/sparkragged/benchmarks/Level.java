package io.sparkragged.benchmarks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands share: choosing workloads and peers, measuring them, and reporting. */
abstract class Level implements Runnable {
  @Spec CommandSpec command = CommandSpec.create();

  @Option(names = "--only", description = "A regular expression for the workloads to measure.")
  Pattern only = Pattern.compile(".*");

  @Option(
      names = "--against",
      description = "A regular expression for the tools, or 'tool: spelling', to compare with.")
  Pattern against = Pattern.compile(".*");

  @Option(names = "--warm-up", description = "Rounds that are not counted.")
  int warmUpRounds = 1;

  @Option(names = "--rounds", description = "Rounds that are counted.")
  int rounds = 5;

  @Option(names = "--peers", description = "The folder that benchmarks/install-peers filled.")
  Path peersFolder = Path.of(System.getProperty("user.home"), ".cache", "spark-ragged", "peers");

  private final List<Measurement> measurements = new ArrayList<>();

  /** The threads that each tool gets. */
  abstract int threads();

  /** The sizes and versions, for the heading. */
  abstract String setting();

  /** Calls {@link #measure} for each workload. */
  abstract void measureAll(Peers peers);

  @Override
  public final void run() {
    System.out.printf(
        "%s, Java %s, threads: %d, medians of %d rounds%n%n%s",
        setting(), Runtime.version(), threads(), rounds, Report.DETAILS_HEADING);
    try (Peers peers = new Peers(peersFolder, threads(), this::isCompared)) {
      measureAll(peers);
      if (measurements.isEmpty()) {
        throw new ParameterException(command.commandLine(), "No workload matches " + only);
      }
      System.out.printf("%n%s%n", Report.summary(measurements));
      peers.notes().forEach(note -> System.out.println("- " + note));
    }
  }

  /** Measures the contenders, the library's first, unless the options leave the workload out. */
  final void measure(String name, Supplier<List<Contender>> contenders) {
    if (only.matcher(name).find()) {
      List<Contender> chosen =
          contenders.get().stream()
              .filter(contender -> isCompared(contender.tool() + ": " + contender.spelling()))
              .toList();
      Measurement measurement = new InterleavedRunner(warmUpRounds, rounds).measure(name, chosen);
      measurements.add(measurement);
      System.out.print(Report.details(measurement));
    }
  }

  private boolean isCompared(String tool) {
    return tool.startsWith(Contender.LIBRARY) || against.matcher(tool).find();
  }
}
