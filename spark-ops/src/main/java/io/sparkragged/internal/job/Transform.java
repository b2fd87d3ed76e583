package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.monotonically_increasing_id;

import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Reads rows, adds or replaces columns, and writes or prints the result. */
@Command(
    name = "transform",
    description = "Adds or replaces columns with SQL expressions, row by row.",
    footer = {
      "  Print each list of ids backwards:",
      "    spark-ragged transform --input in.jsonl \\",
      "      --with 'back=reverse_sequence(ids, size(ids))' --select user,back",
      "",
      "  Fill empty lists, repeat their entries, and write Parquet:",
      "    spark-ragged transform --input in.parquet --output out --overwrite \\",
      "      --with 'ids=fill_empty_rows(ids, 0)' \\",
      "      --with 'counts=fill_empty_rows(counts, 1)' \\",
      "      --with 'units=lengths_tile(ids, counts)'",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class Transform implements Job {
  @Mixin final Input input = new Input();

  @Mixin final NewColumns newColumns = new NewColumns();

  @Mixin final KeptColumns kept = new KeptColumns();
  @Mixin final Output output = new Output();

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public String run(JobContext context) throws IOException {
    Destination destination = output.prepare(context, inputs());
    if (output.badRows.isGiven()) {
      return output.badRows.run(
          context, input, splitter -> runWithoutBadRows(splitter, destination));
    }
    return destination.receive(kept.of(newColumns.addTo(input.read(context, false))));
  }

  private String runWithoutBadRows(BadRowSplitter splitter, Destination destination)
      throws IOException {
    Dataset<Row> rows =
        newColumns.addToGoodRows(
            splitter.input(), monotonically_increasing_id(), kept::of, splitter::keepGood);
    return destination.receive(kept.of(rows), splitter::finish);
  }
}
