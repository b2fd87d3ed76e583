package io.sparkragged.internal.job;

import static io.sparkragged.internal.frame.Entries.INDEX;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.Entries;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.Reduction;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Reduces the slices of each index to one. */
@Command(
    name = "aggregate-gradients",
    description = {
      "Combines the slices of each index, number by number.",
      "A row holds an index and a slice, or a list of each. The result has the columns index and value."
    },
    footer = {
      "  Print the sum of each id's gradients:",
      "    spark-ragged aggregate-gradients --input in.jsonl --indices id --values g",
      "",
      "  Average each id's gradients as floats, and write Parquet:",
      "    spark-ragged aggregate-gradients --input in.jsonl --output out \\",
      "      --schema 'ids array<bigint>, grads array<array<float>>' \\",
      "      --indices ids --values grads --op mean",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class AggregateGradients implements Job {
  private static final Checks CHECKS = new Checks("aggregate-gradients");

  @Mixin final Input input = new Input();

  @Option(
      names = "--indices",
      required = true,
      paramLabel = "COLUMN",
      order = 20,
      description = "The column with an index, or a list of them.")
  String indicesName = "";

  @Option(
      names = "--values",
      required = true,
      paramLabel = "COLUMN",
      order = 21,
      description = "The column with a number or an array of numbers for each index.")
  String valuesName = "";

  @Option(
      names = "--op",
      paramLabel = "OP",
      order = 22,
      converter = ReductionParser.class,
      description = "sum, mean, sqrt_n, min, max or prod. Default: sum.")
  Reduction reduction = Reduction.SUM;

  @Mixin final Output output = new Output();

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public String run(JobContext context) throws IOException {
    Destination destination = output.prepare(context, inputs());
    if (!output.badRows.isGiven()) {
      return destination.receive(reduce(typed(input.read(context, false)), destination));
    }
    return output.badRows.run(
        context,
        input,
        splitter -> {
          Dataset<Row> rows = typed(splitter.input());
          Dataset<Row> marked = columns(FaultColumns.dropFrom(rows)).withFaults(rows);
          return destination.receive(
              reduce(splitter.keepGood(marked), destination), splitter::finish);
        });
  }

  private Dataset<Row> typed(Dataset<Row> rows) {
    return BlankColumns.typed(
        BlankColumns.typed(rows, indicesName, DataTypes.LongType),
        valuesName,
        DataTypes.createArrayType(DataTypes.DoubleType));
  }

  private Dataset<Row> reduce(Dataset<Row> rows, Destination destination) {
    Dataset<Row> entries = columns(rows).entries(rows);
    Dataset<Row> reduced = Entries.reduce(entries, reduction);
    // Finding the first rows is cheap, but sorting all would shuffle them a second time.
    return destination instanceof Preview ? reduced.orderBy(INDEX) : reduced;
  }

  private GradientColumns columns(Dataset<Row> rows) {
    String indicesColumn = ColumnNames.require("--indices", indicesName, rows.schema());
    String valuesColumn = ColumnNames.require("--values", valuesName, rows.schema());
    try {
      TypedColumn indices = CHECKS.integers(rows, indicesColumn, 0, 1);
      TypedColumn given = CHECKS.asArrays(rows, CHECKS.column(rows, valuesColumn));
      int depth = Math.max(indices.depth(), given.depth());
      TypedColumn values = CHECKS.numbers(rows, valuesColumn, depth);
      return new GradientColumns(CHECKS, indices, values);
    } catch (IllegalArgumentException wrongType) {
      throw new WrongCallException(
          wrongType.getMessage() + "; set it with --schema, or cast it with transform");
    }
  }

  static final class ReductionParser implements ITypeConverter<Reduction> {
    @Override
    public Reduction convert(String text) {
      return Choices.parse(Reduction.values(), text);
    }
  }
}
