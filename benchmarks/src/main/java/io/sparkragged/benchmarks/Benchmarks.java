package io.sparkragged.benchmarks;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The entry point of {@code benchmarks/run}, with one command for each level of measurement. */
@Command(
    name = "benchmarks/run",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    scope = CommandLine.ScopeType.INHERIT,
    subcommands = {
      Kernels.class,
      Queries.class,
      Jobs.class,
      Tables.class,
      Lakes.class,
      Sequences.class,
      Histories.class,
      Packs.class,
      Examples.class,
      BadRows.class,
      TextFiles.class,
      SideTables.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmarks()).execute(arguments));
  }
}
