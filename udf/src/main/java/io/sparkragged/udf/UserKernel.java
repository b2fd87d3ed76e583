package io.sparkragged.udf;

import io.sparkragged.bridge.internal.convert.ArrowFields;
import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.function.Inputs;
import io.sparkragged.udf.internal.function.Kernel;
import java.util.Arrays;
import java.util.List;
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
  public Object identity() {
    return function;
  }

  @Override
  public FieldVector apply(Inputs inputs, KernelContext context) {
    Fields types = fields();
    Batch target = inputs.newBatch();
    int rows = target.rowCount();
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
      for (int i = 0; i < inputs.count(); i++) {
        batch.addArgument(types.parameters().get(i), inputs.get(i));
      }
      FieldVector result = batch.adopt(function.code().apply(batch));
      FieldVector copy = copy(ResultLayout.check(result, types.result(), rows), target);
      batch.closeAndRefuseLeaks();
      return copy;
    } catch (Exception e) {
      throw explain(e, target);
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

  private FieldVector copy(FieldVector result, Batch target) {
    Column column = new Column(result);
    ResultValues values = new ResultValues("result", column, function.resultType(), true);
    Selection selection = new Selection(target, column);
    return target.build(
        selection,
        row -> false,
        row -> {
          values.check(row, row + 1);
          selection.append(row, row + 1);
        });
  }

  /** The engine runs again on the rows that an exception counts, so those must be fewer. */
  private RuntimeException explain(Exception error, Batch target) {
    int rows = target.rowCount();
    if (error instanceof BatchTooLargeException large && rows > 1) {
      boolean fewer = large.rowsThatFit() > 0 && large.rowsThatFit() < rows;
      return fewer ? large : new BatchTooLargeException(rows / 2, target.maxBatchBytes());
    } else if (error instanceof RaggedException bad) {
      RaggedException inBatch =
          new RaggedException(
              String.valueOf(bad.getMessage()), bad.row() > 0 && bad.row() < rows ? bad.row() : 0);
      inBatch.setStackTrace(bad.getStackTrace());
      return inBatch;
    } else if (error instanceof BrokenRule) {
      return new IllegalStateException(function.name() + ": " + error.getMessage());
    }
    return new IllegalStateException(function.name() + ": failed with " + error, error);
  }
}
