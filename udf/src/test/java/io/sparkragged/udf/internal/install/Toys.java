package io.sparkragged.udf.internal.install;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.ListBuilder;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Inputs;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataTypes;

/** Functions that are just large enough to show what the engine does around a kernel. */
final class Toys {
  /** The rows of each batch that a toy has finished. */
  static final List<Integer> BATCHES = new CopyOnWriteArrayList<>();

  static final List<UnboundFunction> ALL =
      List.of(
          new UnboundFunction(
              "toy_less",
              List.of(Parameter.column("n"), Parameter.option("step", 1)),
              "Subtracts, and refuses to go below 0.",
              List.of(),
              arguments -> {
                arguments.integers("n", 0);
                int step = arguments.integerOption("step");
                return BoundFunction.of(
                    DataTypes.LongType, (inputs, context) -> less(inputs, step));
              }),
          new UnboundFunction(
              "toy_range",
              List.of(Parameter.column("n")),
              "The numbers below n.",
              List.of(),
              arguments ->
                  BoundFunction.of(
                      Types.nest(DataTypes.LongType, 1), (inputs, context) -> range(inputs))),
          UnboundFunction.aggregate(
              "toy_total",
              List.of(Parameter.column("n")),
              "Adds, and refuses a negative number.",
              List.of(),
              arguments -> BoundFunction.aggregate(DataTypes.LongType, Total::new)));

  private Toys() {}

  private static FieldVector less(Inputs inputs, int step) {
    Batch batch = inputs.newBatch();
    Column numbers = new Column(inputs.get(0));
    LongBuilder result = new LongBuilder(batch);
    return noted(
        batch.build(
            result,
            numbers::isNull,
            row -> result.append(notNegative(numbers.integer(row) - step))));
  }

  private static FieldVector range(Inputs inputs) {
    Batch batch = inputs.newBatch();
    Column counts = new Column(inputs.get(0));
    LongBuilder numbers = new LongBuilder(batch);
    return noted(
        batch.buildLists(
            new ListBuilder(batch, numbers),
            counts::isNull,
            row -> {
              int count = batch.checkRoom(counts.integer(row), Long.BYTES);
              for (int i = 0; i < count; i++) {
                numbers.append(i);
              }
            }));
  }

  private static FieldVector noted(FieldVector result) {
    BATCHES.add(result.getValueCount());
    return result;
  }

  private static long notNegative(long number) {
    if (number < 0) {
      throw new BadRow(number + " is negative");
    }
    return number;
  }

  private static final class Total implements GroupedAccumulator {
    private long[] sums = {};

    @Override
    public void ensureGroups(int count) {
      sums = Arrays.copyOf(sums, Math.max(count, sums.length));
    }

    @Override
    public void add(Column[] inputs, int[] groups) {
      GroupedAccumulator.forEachRow(
          inputs[0],
          row -> {
            if (groups[row] != NO_GROUP) {
              sums[groups[row]] += notNegative(inputs[0].integer(row));
            }
          });
      BATCHES.add(inputs[0].size());
    }

    @Override
    public byte[] state(int group) {
      return ByteBuffer.allocate(Long.BYTES).putLong(sums[group]).array();
    }

    @Override
    public void merge(int group, byte[] state) {
      sums[group] += ByteBuffer.wrap(state).getLong();
    }

    @Override
    public FieldVector results(int firstGroup, Batch batch) {
      LongBuilder result = new LongBuilder(batch);
      return batch.build(result, row -> false, row -> result.append(sums[firstGroup + row]));
    }

    @Override
    public long bytes() {
      return (long) Long.BYTES * sums.length;
    }
  }
}
