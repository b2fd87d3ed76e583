package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.SequencePacker;
import io.sparkragged.SequencePacker.Overflow;
import io.sparkragged.SequencePacker.Strategy;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.internal.pack.Packing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Joins the lists of many rows into packs of one length. */
@Command(
    name = "pack",
    description = {
      "Joins the lists of many rows into packs of at most one length.",
      "The result has the packed columns, lengths with the sizes of the pieces, and the kept columns."
    },
    footer = {
      "  Pack documents for a language model, with position ids:",
      "    spark-ragged pack --input documents --output out \\",
      "      --columns input_ids --length 2048 --overflow split --separator 2 \\",
      "      --with 'position_ids=lengths_range(lengths)'",
      "",
      "Exit status: 0 done, 1 bad data or a failed run, 2 a wrong call."
    })
final class Pack implements Job {
  @Mixin final Input input = new Input();

  @Option(
      names = "--columns",
      required = true,
      paramLabel = "A,B",
      order = 15,
      description = "The columns of lists to pack. They must have equal sizes in each row.")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--length",
      required = true,
      paramLabel = "N",
      order = 16,
      description = "The most entries in a pack.")
  int length;

  @Option(
      names = "--strategy",
      paramLabel = "best_fit|concat",
      order = 17,
      converter = StrategyParser.class,
      description = "Keep rows whole (the default), or fill every pack and cut rows where it ends.")
  Strategy strategy = Strategy.BEST_FIT;

  @Option(
      names = "--overflow",
      paramLabel = "error|split|truncate",
      order = 18,
      converter = OverflowParser.class,
      description = "What best_fit does with a row that is longer than a pack. Default: error.")
  Overflow overflow = Overflow.ERROR;

  @Option(
      names = "--keep",
      paramLabel = "A,B",
      order = 19,
      description = "Columns that become a list with one value for each piece.")
  List<String> kept = new ArrayList<>();

  @Option(
      names = "--separator",
      paramLabel = "V,V",
      order = 19,
      description = "A value to append to each row: one for all packed columns, or one for each.")
  List<String> separators = new ArrayList<>();

  @Option(
      names = "--seed",
      paramLabel = "N",
      order = 19,
      description = "Shuffle the rows before packing them. Default: no shuffle.")
  @Nullable Long seed;

  @Mixin final NewColumns newColumns = new NewColumns();

  @Mixin final KeptColumns selected = new KeptColumns();
  @Mixin final Output output = new Output();

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public String run(JobContext context) throws IOException {
    if (length < 1) {
      throw new WrongCallException("--length is " + length + " but must be at least 1");
    }
    Destination destination = output.prepare(context, inputs());
    PackFill fill = new PackFill(context.spark(), length);
    String summary;
    if (output.badRows.isGiven()) {
      summary =
          output.badRows.run(
              context,
              input,
              splitter -> {
                Dataset<Row> good = splitter.keepGood(withFaults(typed(splitter.input())));
                return destination.receive(
                    selected.of(newColumns.addTo(fill.measure(pack(good)))), splitter::finish);
              });
    } else {
      summary =
          destination.receive(
              selected.of(newColumns.addTo(fill.measure(pack(typed(input.read(context, false)))))));
    }
    context.err().println(fill.report(destination instanceof Preview));
    return summary;
  }

  private Dataset<Row> typed(Dataset<Row> rows) {
    Dataset<Row> typed = rows;
    for (String name :
        ColumnNames.names("--columns", columns, FaultColumns.dropFrom(rows).schema())) {
      typed = BlankColumns.typed(typed, name, DataTypes.createArrayType(DataTypes.LongType));
    }
    return typed;
  }

  private Dataset<Row> pack(Dataset<Row> rows) {
    List<String> names = ColumnNames.names("--columns", columns, rows.schema());
    List<String> keep =
        kept.isEmpty() ? List.of() : ColumnNames.names("--keep", kept, rows.schema());
    try {
      SequencePacker packer =
          SequencePacker.of(rows, names, length).strategy(strategy).overflow(overflow).keep(keep);
      if (!separators.isEmpty()) {
        packer = packer.separators(separatorsOf(names.size()));
      }
      return (seed == null ? packer : packer.seed(seed)).pack();
    } catch (IllegalArgumentException refusal) {
      throw new WrongCallException(String.valueOf(refusal.getMessage()));
    }
  }

  /** Commas part the values only where several are wanted, so that a comma can be one too. */
  private List<String> separatorsOf(int columnCount) {
    List<String> values =
        separators.size() == 1 && columnCount > 1
            ? List.of(separators.get(0).split(",", -1))
            : separators;
    return values.size() == 1 ? Collections.nCopies(columnCount, values.get(0)) : values;
  }

  /** Returns the marked rows with a fault for each that packing would fail on. */
  private Dataset<Row> withFaults(Dataset<Row> marked) {
    Dataset<Row> rows = FaultColumns.dropFrom(marked);
    // A wrong call must fail as it does without --bad-rows, before sizes are taken.
    pack(rows);
    List<String> names = ColumnNames.names("--columns", columns, rows.schema());
    String first = names.get(0);
    List<Column> faults = new ArrayList<>(List.of(col(FaultColumns.FAULT)));
    for (String other : names.subList(1, names.size())) {
      faults.add(
          when(
              sizeOf(first).notEqual(sizeOf(other)),
              fault(Packing.UNEQUAL, first, sizeOf(first), other, sizeOf(other))));
    }
    if (strategy == Strategy.BEST_FIT && overflow == Overflow.ERROR) {
      boolean separated = !separators.isEmpty();
      String note = Packing.separatorNote(separated);
      faults.add(
          when(
              sizeOf(first).gt(separated ? length - 1 : length),
              fault(Packing.TOO_LONG, first, sizeOf(first), note, length)));
    }
    return marked.withColumn(FaultColumns.FAULT, coalesce(faults.toArray(Column[]::new)));
  }

  private static Column sizeOf(String column) {
    return greatest(size(col(TypedColumn.quote(column))), lit(0));
  }

  private static Column fault(String format, Object... parts) {
    return format_string(
        Packing.NAME + ": " + format,
        Arrays.stream(parts).map(part -> lit(part)).toArray(Column[]::new));
  }

  static final class StrategyParser implements ITypeConverter<Strategy> {
    @Override
    public Strategy convert(String text) {
      return Choices.parse(Strategy.values(), text);
    }
  }

  static final class OverflowParser implements ITypeConverter<Overflow> {
    @Override
    public Overflow convert(String text) {
      return Choices.parse(Overflow.values(), text);
    }
  }
}
