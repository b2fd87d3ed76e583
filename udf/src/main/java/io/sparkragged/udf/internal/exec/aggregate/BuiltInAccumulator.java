package io.sparkragged.udf.internal.exec.aggregate;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.RowBuffer;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.aggregate.GroupedAccumulator;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.udf.internal.exec.expression.ResolvedCall;
import io.sparkragged.udf.internal.function.BoundFunction;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;

/**
 * Runs one of Spark's declarative aggregates, such as {@code count} or {@code max}, beside the
 * vectorized ones. Spark's own expressions compute it, on buffers that lie side by side.
 */
public final class BuiltInAccumulator implements GroupedAccumulator {
  private final DeclarativeAggregate function;
  private final RowWriter inputs;
  private final UnsafeRow initial;
  private final UnsafeProjection update;
  private final UnsafeProjection merge;
  private final UnsafeProjection evaluate;
  private final RowBuffer buffers = new RowBuffer();
  private final UnsafeRow buffer;
  private final UnsafeRow other;
  private final JoinedRow joined = new JoinedRow();

  /**
   * Tells whether a function has a buffer of fixed size, and a result that no order of rows
   * changes.
   */
  public static boolean supports(AggregateFunction function) {
    return (function instanceof Count
            || function instanceof Sum
            || function instanceof Average
            || function instanceof Min
            || function instanceof Max)
        && !function.children().isEmpty()
        && function.aggBufferAttributes().forall(field -> UnsafeRow.isMutable(field.dataType()));
  }

  /** Returns the function as a call whose inputs are its children. */
  public static ResolvedCall callOf(AggregateFunction original) {
    List<DataType> types =
        Scala.<Expression>list(original.children()).stream().map(Expression::dataType).toList();
    int bufferFields = original.aggBufferAttributes().size();
    List<Expression> inputs =
        IntStream.range(0, types.size())
            .<Expression>mapToObj(i -> new BoundReference(bufferFields + i, types.get(i), true))
            .toList();
    DeclarativeAggregate function =
        (DeclarativeAggregate) original.withNewChildren(Scala.seq(inputs));
    return new ResolvedCall(
        original.prettyName(),
        BoundFunction.aggregate(original.dataType(), () -> new BuiltInAccumulator(function, types)),
        types,
        IntStream.range(0, types.size()).boxed().toList(),
        List.of(),
        false,
        Integer.MAX_VALUE);
  }

  private BuiltInAccumulator(DeclarativeAggregate function, List<DataType> inputTypes) {
    this.function = function;
    inputs = new RowWriter(inputTypes);
    initial = projection(Scala.list(function.initialValues())).apply(InternalRow.empty());
    update = projection(Scala.list(function.updateExpressions()));
    merge = projection(Scala.list(function.mergeExpressions()));
    evaluate = projection(List.of(function.evaluateExpression()));
    buffer = new UnsafeRow(initial.numFields());
    other = new UnsafeRow(initial.numFields());
  }

  /** Its input is a buffer, followed by a row of inputs or by another buffer. */
  private UnsafeProjection projection(List<Expression> expressions) {
    List<Attribute> fields = Scala.list(function.aggBufferAttributes());
    fields.addAll(Scala.list(function.inputAggBufferAttributes()));
    return UnsafeProjection.create(
        Scala.<Expression>seq(expressions), Scala.<Attribute>seq(fields));
  }

  @Override
  public void ensureGroups(int count) {
    while (buffers.size() < (long) count * initial.getSizeInBytes()) {
      buffers.append(initial);
    }
  }

  @Override
  public void add(Column[] columns, int[] groups) {
    for (int row = 0; row < columns[0].size(); row++) {
      if (groups[row] != NO_GROUP) {
        change(groups[row], update, inputs.write(columns, row));
      }
    }
  }

  @Override
  public byte[] state(int group) {
    return bufferOf(group).copy().getBytes();
  }

  @Override
  public void merge(int group, byte[] state) {
    other.pointTo(state, state.length);
    change(group, merge, other);
  }

  @Override
  public FieldVector results(int firstGroup, Batch batch) {
    Appender results = Appender.create(function.dataType(), batch.reused());
    for (int row = 0; row < batch.rowCount(); row++) {
      results.append(evaluate.apply(bufferOf(firstGroup + row)), 0);
    }
    return results.finish();
  }

  /** Counts the copy that is made while the buffers grow. */
  @Override
  public long bytes() {
    return 3L * buffers.size();
  }

  private void change(int group, UnsafeProjection step, InternalRow input) {
    UnsafeRow changed = step.apply(joined.apply(bufferOf(group), input));
    for (int at = 0; at < changed.getSizeInBytes(); at += Long.BYTES) {
      Platform.putLong(
          buffer.getBaseObject(),
          buffer.getBaseOffset() + at,
          Platform.getLong(changed.getBaseObject(), changed.getBaseOffset() + at));
    }
  }

  private UnsafeRow bufferOf(int group) {
    int size = initial.getSizeInBytes();
    return buffers.point(buffer, group * size, (group + 1) * size);
  }
}
