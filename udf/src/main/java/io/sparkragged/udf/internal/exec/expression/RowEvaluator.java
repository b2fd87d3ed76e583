package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.function.DirectPath;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/** Runs a kernel on one row at a time. */
public final class RowEvaluator {
  private final ResolvedCall function;
  private final List<Expression> inputs;
  private final @Nullable DirectPath direct;
  private final RowBuffers<KernelRunner> buffers;

  RowEvaluator(ResolvedCall function, List<Expression> inputs) {
    this.function = function;
    this.inputs = inputs;
    direct = function.hasDirectPath() ? function.scalar().directPath() : null;
    buffers =
        new RowBuffers<>(
            inputs,
            function.resultType(),
            workspace -> new KernelRunner(function, Selection.ALL, workspace, Long.MAX_VALUE));
  }

  @Nullable Object evaluate(InternalRow row) {
    return apply(RowBuffers.evaluate(inputs, row));
  }

  public @Nullable Object apply(Object[] values) {
    Object result = direct == null ? null : direct.apply(values, function.maxRowElements());
    return result == null ? applyKernel(values) : result;
  }

  private @Nullable Object applyKernel(Object[] values) {
    return buffers.use(
        batch -> batch.toSpark(new Column(batch.target.apply(batch.toArrow(values)))));
  }
}
