package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows how long the lists are, so that a length to pad and cut to can be chosen. */
@Command(
    name = "describe",
    description = {
      "Shows the lengths in each list column.",
      "Prints a histogram, percentiles, NULL and empty rows, and what is cut and what is padding at a few lengths."
    },
    footer = {
      "  See how long the lists are:",
      "    spark-ragged describe --input histories.parquet",
      "",
      "  Compare three lengths, and save the figures:",
      "    spark-ragged describe --input in --lengths 32,64,128 --json > lengths.json",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class Describe implements Job {
  @Mixin final Input input = new Input();

  @Option(
      names = "--lengths",
      split = ",",
      paramLabel = "N",
      order = 20,
      description = "The lengths to try. Default: each column's percentiles and its longest.")
  List<Integer> candidates = new ArrayList<>();

  @Option(names = "--json", order = 21, description = "Print one JSON object instead of text.")
  boolean json;

  @Mixin final BadRows badRows = new BadRows();

  @Option(names = "--overwrite", order = 35, description = "Replace existing --bad-rows.")
  boolean overwrite;

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public String run(JobContext context) throws IOException {
    for (int length : candidates) {
      if (length < 1) {
        throw new WrongCallException("--lengths takes numbers of at least 1, not " + length);
      }
    }
    badRows.prepare(context, List.of(input), Optional.empty(), overwrite);
    if (!badRows.isGiven()) {
      return describe(context, input.read(context, false));
    }
    return badRows.run(context, input, splitter -> describe(context, splitter.keepParsed()));
  }

  private String describe(JobContext context, Dataset<Row> rows) {
    Description description = Description.of(rows);
    context
        .out()
        .print(
            json ? JsonReport.of(description, candidates) : TextReport.of(description, candidates));
    int lists = description.columns().size();
    if (lists == 0) {
      context.err().println("No column holds lists: " + rows.schema().simpleString());
    }
    return "Described %d list column%s of %s"
        .formatted(lists, lists == 1 ? "" : "s", Destination.rowCount(description.rows()));
  }
}
