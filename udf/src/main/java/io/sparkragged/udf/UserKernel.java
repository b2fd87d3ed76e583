package io.sparkragged.udf;

import io.sparkragged.bridge.internal.convert.ArrowFields;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.CopyBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.move.Runs;
import io.sparkragged.udf.internal.function.Inputs;
import io.sparkragged.udf.internal.function.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's function, which is not trusted with the engine's memory: it gets copies of its
 * arguments, and its result is checked and then copied back.
 */
final class UserKernel implements Kernel {
  private static final long serialVersionUID = 1L;

  private final UserFunction function;
  private transient volatile @Nullable Fields fields;

  private record Fields(List<Field> parameters, Field result) {}

  UserKernel(UserFunction function) {
    this.function = function;
  }

  @Override
  public boolean isDeterministic() {
    return function.isDeterministic();
  }

  @Override
  public boolean reportsBadRows() {
    return false;
  }

  @Override
  public Object identity() {
    return function;
  }

  @Override
  public FieldVector apply(Inputs inputs, KernelContext context) {
    Fields types = fields();
    Batch target = inputs.newBatch();
    int[] selected = IntStream.range(0, target.rowCount()).filter(target::selects).toArray();
    int rows = selected.length;
    // One row cannot be split, even if the function runs a kernel on many of its elements.
    long kernelBytes = rows == 1 ? Long.MAX_VALUE : target.maxBatchBytes();
    try (UserBatch batch =
        new UserBatch(
            function.name(),
            target.allocator(),
            types.result(),
            rows,
            target.maxRowElements(),
            kernelBytes)) {
      FieldVector copy = copy(call(batch, inputs, selected, target), batch, target);
      batch.closeAndRefuseLeaks();
      return copy;
    } catch (BatchTooLargeException | RaggedException ofRow) {
      throw ofRow;
    } catch (BrokenRule broken) {
      throw new IllegalStateException(function.name() + ": " + broken.getMessage());
    } catch (Exception e) {
      throw failed(e);
    }
  }

  /** The engine runs again on the rows before the one that an exception names. */
  private FieldVector call(UserBatch batch, Inputs inputs, int[] selected, Batch target)
      throws Exception {
    int rows = selected.length;
    if (rows == 0) {
      return batch.newNull();
    }
    Runs runs = new Runs(1);
    Arrays.stream(selected).forEach(row -> runs.forward(0, row, 1, 1));
    for (int i = 0; i < inputs.count(); i++) {
      batch.addArgument(fields().parameters().get(i), inputs.get(i), runs);
    }
    try {
      return ResultLayout.check(batch.adopt(function.code().apply(batch)), fields().result(), rows);
    } catch (BatchTooLargeException large) {
      if (rows == 1) {
        throw failed(large);
      }
      boolean fewer = large.rowsThatFit() > 0 && large.rowsThatFit() < rows;
      throw new BatchTooLargeException(
          selected[fewer ? large.rowsThatFit() : rows / 2], target.maxBatchBytes());
    } catch (RaggedException bad) {
      RaggedException inBatch =
          new RaggedException(
              String.valueOf(bad.getMessage()),
              selected[bad.row() > 0 && bad.row() < rows ? bad.row() : 0]);
      inBatch.setStackTrace(bad.getStackTrace());
      throw inBatch;
    }
  }

  private Fields fields() {
    Fields known = fields;
    if (known == null) {
      known =
          new Fields(
              Arrays.stream(function.parameters().fields())
                  .map(parameter -> ArrowFields.of(parameter.name(), parameter.dataType()))
                  .toList(),
              ArrowFields.of("result", function.resultType()));
      fields = known;
    }
    return known;
  }

  private FieldVector copy(FieldVector result, UserBatch batch, Batch target) {
    Column column = new Column(result);
    ResultValues values = new ResultValues("result", column, function.resultType(), true);
    CopyBuilder copy =
        batch.rowCount() == target.rowCount()
            ? new CopyBuilder(target, column)
            : new CopyBuilder(target, column, new Column(batch.newNull()));
    PrimitiveIterator.OfInt entries = IntStream.range(0, batch.rowCount()).iterator();
    return target.build(
        copy,
        row -> false,
        row -> {
          int entry = entries.nextInt();
          values.check(entry, entry + 1);
          copy.append(entry, entry + 1);
        });
  }

  private IllegalStateException failed(Exception error) {
    return new IllegalStateException(function.name() + ": failed with " + error, error);
  }
}
