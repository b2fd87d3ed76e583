package io.sparkragged.udf.internal.expression;

import io.sparkragged.kernels.RaggedException;
import io.sparkragged.udf.internal.Settings;
import io.sparkragged.udf.internal.arrow.Workspace;
import io.sparkragged.udf.internal.function.DirectPath;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** A row function, ours or a user's, with its types and options settled. */
public abstract class BoundFunction extends Bound {
  private static final long serialVersionUID = 1L;

  /** Computes batches for one thread. */
  @FunctionalInterface
  public interface Runner {
    /** Borrows the inputs, and returns a vector that is valid until the next call. */
    FieldVector apply(FieldVector[] inputs);
  }

  protected BoundFunction(Call call) {
    super(call);
  }

  /** Returns a runner whose memory belongs to the workspace. */
  public abstract Runner open(Workspace workspace, long maxBatchBytes);

  public @Nullable DirectPath directPath() {
    return null;
  }

  public boolean isDeterministic() {
    return true;
  }

  protected static RaggedException inWordsOfSql(String name, RuntimeException error, int row) {
    String reason = String.valueOf(error.getMessage());
    return new RaggedException(
        name + ": " + reason.replace("maxRowElements", Settings.MAX_ROW_ELEMENTS), row);
  }
}
