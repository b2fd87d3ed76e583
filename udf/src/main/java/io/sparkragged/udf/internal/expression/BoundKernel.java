package io.sparkragged.udf.internal.expression;

import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.udf.internal.arrow.Workspace;
import io.sparkragged.udf.internal.function.Binding;
import io.sparkragged.udf.internal.function.DirectPath;
import io.sparkragged.udf.internal.function.Inputs;
import io.sparkragged.udf.internal.function.Kernel;
import java.util.List;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** One of our own row functions, which is trusted to write straight into the engine's memory. */
public final class BoundKernel extends BoundFunction {
  private static final long serialVersionUID = 1L;

  private final Kernel kernel;
  private final @Nullable DirectPath directPath;
  private final List<Integer> boxedInputs;
  private final boolean nullOnError;

  /** {@code boxedInputs} are those of the kernel's inputs that are a boxed {@link ExactCast}. */
  public BoundKernel(Call call, Binding binding, List<Integer> boxedInputs, boolean nullOnError) {
    super(call);
    kernel = binding.kernel();
    directPath = boxedInputs.isEmpty() ? binding.directPath() : null;
    this.boxedInputs = boxedInputs;
    this.nullOnError = nullOnError;
  }

  @Override
  public Runner open(Workspace workspace, long maxBatchBytes) {
    KernelContext strict =
        KernelContext.of(workspace.allocator())
            .withMaxRowElements(maxRowElements())
            .withMaxBatchBytes(maxBatchBytes)
            .reusing(workspace.newVector(resultType()));
    KernelContext context = nullOnError ? strict.withNullOnError() : strict;
    return vectors -> apply(vectors, context);
  }

  @Override
  public @Nullable DirectPath directPath() {
    return directPath;
  }

  private FieldVector apply(FieldVector[] vectors, KernelContext context) {
    try {
      return boxedInputs.isEmpty()
          ? kernel.apply(new Inputs(vectors), context)
          : applyUnboxed(vectors, context);
    } catch (RaggedException e) {
      throw inWordsOfSql(name(), e, e.row());
    }
  }

  private FieldVector applyUnboxed(FieldVector[] vectors, KernelContext context) {
    FieldVector[] unboxed = vectors.clone();
    boxedInputs.forEach(input -> unboxed[input] = vectors[input].getChildrenFromFields().get(0));
    FieldVector result = kernel.apply(new Inputs(unboxed), context);
    for (int input : boxedInputs) {
      for (int row = 0; row < result.getValueCount(); row++) {
        if (vectors[input].isNull(row)) {
          BitVectorHelper.unsetBit(result.getValidityBuffer(), row);
        }
      }
    }
    return result;
  }
}
