package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.Ragged;
import io.sparkragged.bridge.internal.shim.SparkLine;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The bundle's entry point: parses the command line, runs one {@link Job} and reports its end. */
@Command(
    name = "spark-ragged",
    description = "Runs ragged tensor functions over files, on Spark.",
    subcommands = {
      Transform.class,
      Sequences.class,
      History.class,
      Pack.class,
      AggregateGradients.class,
      Describe.class
    },
    synopsisSubcommandLabel = "COMMAND",
    // The commands inherit what they do not set themselves.
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    separator = " ",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  spark-ragged transform --help",
      "  spark-ragged transform --input in.jsonl --with 'r=reverse_sequence(ids, 2)'",
      "  spark-ragged aggregate-gradients --input in --indices id --values gradient",
      "  spark-ragged describe --input histories.parquet",
      "  spark-submit --master yarn BUNDLE transform --input in --with ... --output out"
    })
public final class Main {
  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      order = 100,
      description = "Show Spark's log, and the stack trace of a failure.")
  boolean verbose;

  private Main() {}

  /** Runs the command that the arguments name. */
  public static void main(String[] arguments) {
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    PrintStream err = new PrintStream(System.err, true, UTF_8);
    Outcome outcome = runOnOwnSpark(arguments, out, err);
    if (!outcome.lastLine().isEmpty()) {
      err.println(outcome.lastLine());
    }
    if (outcome.status() == Outcome.SUCCESS) {
      return;
    }
    // A cluster manager calls main itself, and learns of a failure only through an exception.
    if (Driver.isInCluster()) {
      throw new JobFailedException(outcome.lastLine());
    }
    System.exit(outcome.status());
  }

  private static Outcome runOnOwnSpark(String[] arguments, PrintStream out, PrintStream err) {
    Optional<String> mismatch = SparkLine.mismatch();
    if (mismatch.isPresent()) {
      // Spark's shutdown hooks would log after the error line. Without spark-submit there are none.
      if ("client".equals(System.getProperty("spark.submit.deployMode"))) {
        Logs.quietUnlessConfigured();
        Logs.silence();
      }
      return new Outcome(Outcome.WRONG_CALL, mismatch.get());
    }
    // Spark stops before the last line is printed, so that nothing of Spark's can follow it.
    try (Driver driver = new Driver()) {
      return run(arguments, driver::start, out, err);
    }
  }

  /** Runs a command without ending the process. */
  public static Outcome run(
      String[] arguments, SparkStarter starter, PrintStream out, PrintStream err) {
    long start = System.nanoTime();
    Main main = new Main();
    CommandLine commandLine =
        new CommandLine(main)
            .setExpandAtFiles(false)
            .setOut(new PrintWriter(out, true, UTF_8))
            .setErr(new PrintWriter(err, true, UTF_8));
    Job job = null;
    try {
      ParseResult call = commandLine.parseArgs(arguments);
      if (CommandLine.printHelpIfRequested(call)) {
        return new Outcome(Outcome.SUCCESS, "");
      }
      if (!call.hasSubcommand()) {
        commandLine.usage(err);
        throw new WrongCallException(
            "Name a command: " + String.join(", ", commandLine.getSubcommands().keySet()));
      }
      job = (Job) call.subcommand().commandSpec().userObject();
      job.inputs().forEach(Input::checkCall);
      boolean namesTable =
          call.subcommand().matchedOptions().stream()
              .anyMatch(option -> option.longestName().endsWith("-table"));
      SparkSession spark = starter.start(new SparkStarter.Needs(main.verbose, namesTable));
      JobContext context = new JobContext(spark, out, err);
      Ragged.register(context.spark());
      String summary = job.run(context);
      double seconds = (System.nanoTime() - start) / 1e9;
      return new Outcome(
          Outcome.SUCCESS, String.format(Locale.ROOT, "%s in %.1f s.", summary, seconds));
    } catch (Exception | LinkageError | VirtualMachineError failure) {
      if (main.verbose) {
        failure.printStackTrace(err);
      }
      return Failures.outcome(failure, job == null ? Optional.empty() : job.onlyFile());
    }
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"spark-ragged " + Objects.requireNonNullElse(version, "(unpackaged)")};
    }
  }
}
