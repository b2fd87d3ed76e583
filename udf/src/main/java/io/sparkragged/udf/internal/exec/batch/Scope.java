package io.sparkragged.udf.internal.exec.batch;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.kernels.internal.build.Selection;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.kernels.internal.move.Copier;
import io.sparkragged.udf.internal.exec.expression.Guard;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Gives a tree of calls its {@link Selection} for each batch. This class selects every row; a
 * {@link Guard} or an {@link Attempt} around the calls narrows that.
 */
class Scope {
  static final Scope ALL = new Scope();

  Selection selection(ResolvedCall call) {
    return Selection.ALL;
  }

  /** Starts a batch, from the guard's condition or the attempt's earlier faults. */
  void begin(FieldVector first) {}

  /** Returns an argument that Spark can evaluate on any row, selected or not. */
  Expression protect(Expression argument) {
    return argument;
  }

  /** Takes the vector of a {@linkplain #protect protected} argument, and returns its values. */
  FieldVector open(FieldVector argument) {
    return argument;
  }

  /** Takes the result of the outermost call, and returns that of the guard or the attempt. */
  FieldVector finish(FieldVector result) {
    return result;
  }

  /** Selects the rows that a condition does not exclude. */
  static final class Guarded extends Scope {
    private final Expression condition;
    private @Nullable Column excluded;

    Guarded(Guard guard) {
      condition = guard.excluded();
    }

    @Override
    Selection selection(ResolvedCall call) {
      return Selection.ALL.withRows(
          row -> {
            Column flags = Objects.requireNonNull(excluded);
            return flags.isNull(row) || !Bits.get(flags.dataAddress(), row);
          });
    }

    @Override
    void begin(FieldVector first) {
      excluded = new Column(first);
    }

    @Override
    Expression protect(Expression argument) {
      return new Guard(condition, argument);
    }
  }

  /** Selects the rows that have no fault yet, and notes the first fault of each. */
  static final class Attempted extends Scope {
    private final Attempt attempt;
    private final Appender faultColumn;
    private final Storage outcomes;
    private @Nullable UTF8String[] faults = {};

    Attempted(Attempt attempt, Workspace workspace) {
      this.attempt = attempt;
      faultColumn = workspace.newAppender(DataTypes.StringType);
      outcomes = new Storage(workspace.newVector(attempt.dataType()));
    }

    @Override
    Selection selection(ResolvedCall call) {
      return new Selection(
          row -> faults[row] == null,
          (reason, row) -> faults[row] = attempt.faultOf(call.error(reason, row)));
    }

    @Override
    void begin(FieldVector first) {
      faults = new UTF8String[first.getValueCount()];
      addFaults(first);
    }

    @Override
    Expression protect(Expression argument) {
      return attempt.of(argument);
    }

    @Override
    FieldVector open(FieldVector argument) {
      addFaults(argument.getChildrenFromFields().get(1));
      return argument.getChildrenFromFields().get(0);
    }

    @Override
    FieldVector finish(FieldVector result) {
      faultColumn.clear();
      GenericInternalRow fields = new GenericInternalRow(faults);
      for (int row = 0; row < faults.length; row++) {
        faultColumn.append(fields, row);
      }
      outcomes.reserve(faults.length, 0);
      Bits.appendRepeated(outcomes.validityAddress(), 0, true, faults.length);
      Copier.repeat(result, 0, faults.length, 1, outcomes.child(0));
      Copier.repeat(faultColumn.finish(), 0, faults.length, 1, outcomes.child(1));
      return outcomes.finish(faults.length);
    }

    private void addFaults(FieldVector reasons) {
      if (reasons.getNullCount() == faults.length) {
        return;
      }
      for (int row = 0; row < faults.length; row++) {
        if (faults[row] == null && !reasons.isNull(row)) {
          faults[row] = UTF8String.fromBytes(((VarCharVector) reasons).get(row));
        }
      }
    }
  }
}
