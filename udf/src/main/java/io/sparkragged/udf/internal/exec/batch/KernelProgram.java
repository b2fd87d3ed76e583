package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.Copier;
import io.sparkragged.udf.internal.exec.expression.Guard;
import io.sparkragged.udf.internal.exec.expression.KernelRunner;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.jspecify.annotations.Nullable;

/**
 * Some trees of calls, flattened into steps that hand Arrow vectors to each other. A call or an
 * input that occurs twice is computed once. A tree may stand in a {@link Guard} or an {@link
 * Attempt}, which becomes its {@link Scope}.
 */
final class KernelProgram {
  private final Workspace workspace;
  private final long maxBatchBytes;
  private final List<Expression> inputs = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();
  private final Map<Key, Step> known = new HashMap<>();
  private final List<Step> results;
  private long constantBytes;

  /** The rows of the loaded batch that are being computed. */
  private record Range(BatchSource source, int from, int to, int loaded) {}

  private record Key(Scope scope, Expression canonicalized) {}

  private abstract static class Step {
    @Nullable FieldVector vector;

    abstract FieldVector compute(Range range);

    final FieldVector vector() {
      return Objects.requireNonNull(vector);
    }
  }

  KernelProgram(List<Expression> calls, Workspace workspace, long maxBatchBytes) {
    this.workspace = workspace;
    this.maxBatchBytes = maxBatchBytes;
    results = calls.stream().map(this::addTree).toList();
  }

  /** Returns the expressions that the source must load. */
  List<Expression> inputs() {
    return inputs;
  }

  /** Returns how many rows fit into a batch, given that each gets a copy of every constant. */
  int maxRows() {
    return (int)
        Math.max(1, Math.min(Integer.MAX_VALUE, maxBatchBytes / Math.max(1, constantBytes)));
  }

  /** Returns each call's results for the rows {@code from} up to {@code to} of the loaded ones. */
  Column[] run(BatchSource source, int from, int to, int loaded) {
    Range range = new Range(source, from, to, loaded);
    for (Step step : steps) {
      step.vector = step.compute(range);
    }
    return results.stream().map(step -> new Column(step.vector())).toArray(Column[]::new);
  }

  private Step addTree(Expression tree) {
    Scope scope;
    if (tree instanceof Guard guard) {
      scope = new Scope.Guarded(guard);
    } else if (tree instanceof Attempt attempt) {
      scope = new Scope.Attempted(attempt, workspace);
    } else {
      return add(tree, Scope.ALL);
    }
    then(
        add(tree.children().head(), Scope.ALL),
        first -> {
          scope.begin(first);
          return first;
        });
    return then(add(tree.children().last(), scope), scope::finish);
  }

  private Step add(Expression expression, Scope scope) {
    // Reading a column or a constant cannot fail, so all scopes share it.
    boolean isShared = expression instanceof BoundReference || expression instanceof Literal;
    Key key = new Key(isShared ? Scope.ALL : scope, expression.canonicalized());
    Step step = expression.deterministic() ? known.get(key) : null;
    if (step == null) {
      if (expression instanceof RaggedCall call) {
        step = append(new Call(call, scope));
      } else if (expression instanceof Literal literal) {
        step = append(new Constant(literal));
      } else {
        step = then(append(new Input(key.scope().protect(expression))), key.scope()::open);
      }
      known.put(key, step);
    }
    return step;
  }

  private Step then(Step earlier, UnaryOperator<FieldVector> function) {
    return append(
        new Step() {
          @Override
          FieldVector compute(Range range) {
            return function.apply(earlier.vector());
          }
        });
  }

  private Step append(Step step) {
    steps.add(step);
    return step;
  }

  private final class Input extends Step {
    private final int index = inputs.size();
    private final Storage part;

    Input(Expression expression) {
      inputs.add(expression);
      part = new Storage(workspace.newVector(expression.dataType()));
    }

    @Override
    FieldVector compute(Range range) {
      FieldVector whole = range.source().vector(index);
      int rows = range.to() - range.from();
      return rows == range.loaded() ? whole : Copier.repeat(whole, range.from(), rows, 1, part);
    }
  }

  private final class Constant extends Step {
    private final FieldVector value;
    private final Storage copies;

    Constant(Literal literal) {
      Appender appender = workspace.newAppender(literal.dataType());
      appender.append(new GenericInternalRow(new Object[] {literal.value()}), 0);
      constantBytes += appender.bytes();
      value = appender.finish();
      copies = new Storage(workspace.newVector(literal.dataType()));
    }

    @Override
    FieldVector compute(Range range) {
      int rows = range.to() - range.from();
      return vector != null && vector.getValueCount() == rows
          ? vector
          : Copier.repeat(value, 0, 1, rows, copies);
    }
  }

  private final class Call extends Step {
    private final List<Step> arguments;
    private final KernelRunner runner;

    Call(RaggedCall call, Scope scope) {
      arguments = call.inputs().stream().map(input -> add(input, scope)).toList();
      runner =
          new KernelRunner(
              call.function(), scope.selection(call.function()), workspace, maxBatchBytes);
    }

    @Override
    FieldVector compute(Range range) {
      return runner.apply(arguments.stream().map(Step::vector).toArray(FieldVector[]::new));
    }
  }
}
