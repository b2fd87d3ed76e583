package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.udf.internal.function.Inputs;
import java.util.function.IntFunction;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;

/**
 * Runs one call's kernel on batch after batch, for one thread. It is the only way into a kernel.
 */
public final class KernelRunner {
  private final ResolvedCall call;
  private final KernelContext context;
  private final IntFunction<Batch> newBatch;

  /** The results' memory belongs to the workspace. The selection is asked anew for each batch. */
  public KernelRunner(ResolvedCall call, Selection rows, Workspace workspace, long maxBatchBytes) {
    this.call = call;
    Selection selection = call.nullOnError() ? rows.withNullOnError() : rows;
    FieldVector result = workspace.newVector(call.resultType());
    context =
        KernelContext.of(workspace.allocator())
            .withMaxRowElements(call.maxRowElements())
            .withMaxBatchBytes(maxBatchBytes)
            .withSelectedRows(selection.rows())
            .withBadRowHandler(selection.onBadRow())
            .reusing(result);
    Storage target = new Storage(result);
    newBatch =
        rowCount ->
            new Batch(
                workspace.allocator(),
                target,
                call.maxRowElements(),
                maxBatchBytes,
                selection,
                rowCount);
  }

  /** Borrows the inputs, and returns a vector that is valid until the next call. */
  public FieldVector apply(FieldVector[] inputs) {
    try {
      return call.boxedInputs().isEmpty() ? run(inputs) : runUnboxed(inputs);
    } catch (RaggedException e) {
      RaggedException named = call.error(String.valueOf(e.getMessage()), e.row());
      named.setStackTrace(e.getStackTrace());
      throw named;
    }
  }

  private FieldVector run(FieldVector[] inputs) {
    return call.scalar().kernel().apply(new Inputs(inputs, newBatch), context);
  }

  private FieldVector runUnboxed(FieldVector[] inputs) {
    FieldVector[] unboxed = inputs.clone();
    call.boxedInputs()
        .forEach(input -> unboxed[input] = inputs[input].getChildrenFromFields().get(0));
    FieldVector result = run(unboxed);
    for (int input : call.boxedInputs()) {
      for (int row = 0; row < result.getValueCount(); row++) {
        if (inputs[input].isNull(row)) {
          BitVectorHelper.unsetBit(result.getValidityBuffer(), row);
        }
      }
    }
    return result;
  }
}
