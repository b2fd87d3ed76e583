package io.sparkragged.udf.internal.exec.expression;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Storage;
import io.sparkragged.udf.internal.function.BoundFunction;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A call of any vectorized aggregate. The planner gives a grouping of only such calls an operator
 * of its own. In Spark's operators, as for windows, streams and beside other aggregates, each group
 * has its own accumulator and gets batches of one row.
 *
 * <p>Its children are a condition, the arguments, and any tie-breakers. The condition starts as a
 * constant true, and only the rows that meet it count. PIVOT hides a row from an aggregate by
 * making all its children NULL, which without the condition would look like a NULL to collect.
 */
public final class RaggedAggregate extends TypedImperativeAggregate<NamedAccumulator>
    implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int GROUP = 0;
  private static final int[] GROUPS = {GROUP};

  private final ResolvedCall aggregate;
  private final scala.collection.immutable.List<Expression> children;
  private final int mutableAggBufferOffset;
  private final int inputAggBufferOffset;
  private transient @Nullable List<Expression> inputs;
  private transient @Nullable RowBuffers<Storage> buffers;

  public RaggedAggregate(
      ResolvedCall aggregate,
      scala.collection.immutable.List<Expression> children,
      int mutableAggBufferOffset,
      int inputAggBufferOffset) {
    this.aggregate = aggregate;
    this.children = children;
    this.mutableAggBufferOffset = mutableAggBufferOffset;
    this.inputAggBufferOffset = inputAggBufferOffset;
  }

  public static RaggedAggregate of(ResolvedCall aggregate, List<Expression> arguments) {
    return new RaggedAggregate(
        aggregate, Scala.<Expression>seq(arguments).$colon$colon(Literal.TrueLiteral()), 0, 0);
  }

  public boolean isOrdered() {
    return aggregate.aggregate().frames() != null;
  }

  public ResolvedCall aggregate() {
    return aggregate;
  }

  public Expression condition() {
    return children.head();
  }

  public List<Expression> arguments() {
    return Scala.<Expression>list(children).subList(1, 1 + aggregate.argumentTypes().size());
  }

  public List<Expression> tieBreakers() {
    return Scala.<Expression>list(children)
        .subList(1 + aggregate.argumentTypes().size(), children.size());
  }

  /** Adds values that decide, in turn, between rows whose order keys are equal. */
  public RaggedAggregate breakingTiesBy(List<Expression> values) {
    List<Expression> all = Scala.list(children);
    all.addAll(values);
    return new RaggedAggregate(
        aggregate, Scala.seq(all), mutableAggBufferOffset, inputAggBufferOffset);
  }

  /**
   * Returns the tie-breakers and then the value, by which an ordered aggregate sorts equal keys.
   */
  public List<Expression> sortedValues() {
    return Stream.concat(tieBreakers().stream(), Stream.of(arguments().get(0))).toList();
  }

  /**
   * Returns an ordered aggregate that lists a struct of {@link #sortedValues}, in this one's order.
   */
  public RaggedAggregate ofAllValues() {
    List<Expression> arguments = new ArrayList<>(arguments());
    arguments.set(0, CreateStruct.create(Scala.seq(sortedValues())));
    ResolvedCall call =
        new ResolvedCall(
            aggregate.name(),
            new BoundFunction.Aggregate(
                Types.nest(arguments.get(0).dataType(), 1),
                aggregate.aggregate().accumulators(),
                aggregate.aggregate().frames(),
                false),
            arguments.stream().map(Expression::dataType).toList(),
            aggregate.inputs(),
            aggregate.boxedInputs(),
            aggregate.nullOnError(),
            aggregate.maxRowElements());
    return new RaggedAggregate(
        call, Scala.<Expression>seq(arguments).$colon$colon(condition()), 0, 0);
  }

  /** Returns what the accumulator gets: the arguments but for options, then the tie-breakers. */
  public List<Expression> inputs() {
    if (inputs == null) {
      inputs =
          Stream.concat(aggregate.inputs().stream().map(arguments()::get), tieBreakers().stream())
              .toList();
    }
    return inputs;
  }

  @Override
  public NamedAccumulator createAggregationBuffer() {
    // Spark's operators do not tell an aggregate its key.
    NamedAccumulator accumulator = new NamedAccumulator(aggregate, group -> "");
    accumulator.ensureGroups(1);
    return accumulator;
  }

  @Override
  public NamedAccumulator update(NamedAccumulator accumulator, InternalRow row) {
    if (!Boolean.TRUE.equals(condition().eval(row))) {
      return accumulator;
    }
    Object[] values = RowBuffers.evaluate(inputs(), row);
    buffers()
        .use(
            batch -> {
              accumulator.add(
                  Arrays.stream(batch.toArrow(values)).map(Column::new).toArray(Column[]::new),
                  GROUPS);
              return null;
            });
    return accumulator;
  }

  @Override
  public NamedAccumulator merge(NamedAccumulator accumulator, NamedAccumulator other) {
    accumulator.merge(GROUP, other.state(GROUP));
    return accumulator;
  }

  @Override
  public @Nullable Object eval(NamedAccumulator accumulator) {
    return buffers()
        .use(batch -> batch.toSpark(accumulator.results(GROUP, 1, Long.MAX_VALUE, batch.target)));
  }

  /**
   * The optimizer puts this where it knows that there are no rows, as for an unmatched subquery.
   */
  @Override
  public scala.Option<Literal> defaultResult() {
    Object ofNoRows = eval(createAggregationBuffer());
    return scala.Option.apply(ofNoRows == null ? null : new Literal(ofNoRows, dataType()));
  }

  @Override
  public byte[] serialize(NamedAccumulator accumulator) {
    return accumulator.state(GROUP);
  }

  @Override
  public NamedAccumulator deserialize(byte[] state) {
    NamedAccumulator accumulator = createAggregationBuffer();
    accumulator.merge(GROUP, state);
    return accumulator;
  }

  private RowBuffers<Storage> buffers() {
    if (buffers == null) {
      buffers =
          new RowBuffers<>(
              inputs(), dataType(), workspace -> new Storage(workspace.newVector(dataType())));
    }
    return buffers;
  }

  @Override
  public int mutableAggBufferOffset() {
    return mutableAggBufferOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputAggBufferOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new RaggedAggregate(aggregate, children, offset, inputAggBufferOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new RaggedAggregate(aggregate, children, mutableAggBufferOffset, offset);
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return children;
  }

  @Override
  public DataType dataType() {
    return aggregate.resultTypeFor(arguments());
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public String prettyName() {
    return aggregate.name();
  }

  @Override
  public String sql(boolean isDistinct) {
    return arguments().stream()
        .map(Expression::sql)
        .collect(Collectors.joining(", ", prettyName() + (isDistinct ? "(DISTINCT " : "("), ")"));
  }

  @Override
  public String sql() {
    return sql(false);
  }

  @Override
  public String toAggString(boolean isDistinct) {
    String start = prettyName() + (isDistinct ? "(distinct " : "(");
    String ties = tieBreakers().isEmpty() ? "" : ", ties by " + tieBreakers();
    return Scala.seq(arguments()).mkString(start, ", ", ties + ")");
  }

  @Override
  public String toString() {
    return toAggString(false);
  }

  // The rest is what JavaExpression supplies, which this class cannot extend as well.

  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return new RaggedAggregate(
        aggregate, children.toList(), mutableAggBufferOffset, inputAggBufferOffset);
  }

  @SuppressWarnings("MissingOverride")
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return withNewChildrenInternal((scala.collection.IndexedSeq<Expression>) children);
  }

  @Override
  public int productArity() {
    return fields().size();
  }

  @Override
  public Object productElement(int index) {
    return fields().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof RaggedAggregate;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RaggedAggregate that && fields().equals(that.fields());
  }

  @Override
  public int hashCode() {
    return fields().hashCode();
  }

  private List<Object> fields() {
    return List.of(aggregate, children, mutableAggBufferOffset, inputAggBufferOffset);
  }
}
