package io.sparkragged.udf.internal.expression;

import io.sparkragged.kernels.KernelContext;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.udf.internal.Settings;
import io.sparkragged.udf.internal.arrow.Workspace;
import io.sparkragged.udf.internal.function.DirectPath;
import io.sparkragged.udf.internal.function.Inputs;
import io.sparkragged.udf.internal.function.Kernel;
import java.io.Serializable;
import java.util.List;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A function with its types and options settled.
 *
 * @param inputs the positions of the arguments that the kernel gets; the others are options
 * @param boxedInputs those of the kernel's inputs that are a boxed {@link ExactCast}
 */
public record BoundFunction(
    String name,
    DataType resultType,
    Kernel kernel,
    @Nullable DirectPath directPath,
    List<Integer> inputs,
    List<Integer> boxedInputs,
    boolean nullOnError,
    int maxRowElements)
    implements Serializable {

  /** Returns a context for {@link #apply} whose results all go into one vector. */
  public KernelContext newContext(Workspace workspace, long maxBatchBytes) {
    KernelContext context =
        KernelContext.of(workspace.allocator())
            .withMaxRowElements(maxRowElements)
            .withMaxBatchBytes(maxBatchBytes)
            .reusing(workspace.newVector(resultType));
    return nullOnError ? context.withNullOnError() : context;
  }

  /** Runs the kernel, and puts a bad row's error into the words of SQL. */
  public FieldVector apply(FieldVector[] vectors, KernelContext context) {
    try {
      return boxedInputs.isEmpty()
          ? kernel.apply(new Inputs(vectors), context)
          : applyUnboxed(vectors, context);
    } catch (RaggedException e) {
      throw inWordsOfSql(name, e, e.row());
    }
  }

  static RaggedException inWordsOfSql(String name, RuntimeException error, int row) {
    String reason = String.valueOf(error.getMessage());
    return new RaggedException(
        name + ": " + reason.replace("maxRowElements", Settings.MAX_ROW_ELEMENTS), row);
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

  /** Kernels are lambdas, which have no equality. The name and a call's arguments imply them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BoundFunction that
        && name.equals(that.name)
        && resultType.equals(that.resultType)
        && maxRowElements == that.maxRowElements;
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }
}
