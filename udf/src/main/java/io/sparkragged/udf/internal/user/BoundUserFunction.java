package io.sparkragged.udf.internal.user;

import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.udf.internal.arrow.ArrowFields;
import io.sparkragged.udf.internal.arrow.Workspace;
import io.sparkragged.udf.internal.expression.BoundFunction;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;

/**
 * Runs a user's function, which is not trusted with the engine's memory: it gets copies of its
 * arguments, and its result is checked and then copied back.
 */
public final class BoundUserFunction extends BoundFunction {
  private static final long serialVersionUID = 1L;

  private final UserFunction function;

  public BoundUserFunction(Call call, UserFunction function) {
    super(call);
    this.function = function;
  }

  @Override
  public boolean isDeterministic() {
    return function.isDeterministic();
  }

  @Override
  protected Object identity() {
    return function;
  }

  @Override
  public Runner open(Workspace workspace, long maxBatchBytes) {
    return new UserRunner(workspace, maxBatchBytes);
  }

  private final class UserRunner implements Runner {
    private final List<Field> parameters =
        Arrays.stream(function.parameters().fields())
            .map(parameter -> ArrowFields.of(parameter.name(), parameter.dataType()))
            .toList();
    private final Field resultField = ArrowFields.of("result", resultType());
    private final BufferAllocator allocator;
    private final Storage target;
    private final long maxBatchBytes;

    UserRunner(Workspace workspace, long maxBatchBytes) {
      allocator = workspace.allocator();
      target = new Storage(workspace.newVector(resultType()));
      this.maxBatchBytes = maxBatchBytes;
    }

    @Override
    public FieldVector apply(FieldVector[] inputs) {
      int rows = inputs[0].getValueCount();
      // One row cannot be split, even if the function runs a kernel on many of its elements.
      long kernelBytes = rows == 1 ? Long.MAX_VALUE : maxBatchBytes;
      try (UserBatch batch =
          new UserBatch(name(), allocator, resultField, rows, maxRowElements(), kernelBytes)) {
        for (int i = 0; i < inputs.length; i++) {
          batch.addArgument(parameters.get(i), inputs[i]);
        }
        FieldVector result = batch.adopt(function.code().apply(batch));
        FieldVector copy = copy(ResultLayout.check(result, resultField, rows));
        batch.closeAndRefuseLeaks();
        return copy;
      } catch (Exception e) {
        throw explain(e, rows);
      }
    }

    private FieldVector copy(FieldVector result) {
      Column column = new Column(result);
      ResultValues values = new ResultValues("result", column, resultType(), true);
      Batch batch =
          new Batch(allocator, target, maxRowElements(), maxBatchBytes, false, column.size());
      Selection selection = new Selection(batch, column);
      return batch.build(
          selection,
          row -> false,
          row -> {
            values.check(row, row + 1);
            selection.append(row, row + 1);
          });
    }

    /** The engine runs again on the rows that an exception counts, so those must be fewer. */
    private RuntimeException explain(Exception error, int rows) {
      if (error instanceof BatchTooLargeException large && rows > 1) {
        boolean fewer = large.rowsThatFit() > 0 && large.rowsThatFit() < rows;
        return fewer ? large : new BatchTooLargeException(rows / 2, maxBatchBytes);
      } else if (error instanceof RaggedException bad) {
        RaggedException named =
            inWordsOfSql(name(), bad, bad.row() > 0 && bad.row() < rows ? bad.row() : 0);
        named.setStackTrace(bad.getStackTrace());
        return named;
      } else if (error instanceof BrokenRule) {
        return new IllegalStateException(name() + ": " + error.getMessage());
      }
      return new IllegalStateException(name() + ": failed with " + error, error);
    }
  }
}
