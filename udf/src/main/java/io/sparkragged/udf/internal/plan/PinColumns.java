package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.RaggedCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CollectionGenerator;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.ReplicateRows;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.DataTypes;

/**
 * Keeps the optimizer from copying the calls of a column into the conditions on that column.
 *
 * <p>To push a condition down, Spark puts each column's formula in its place. Over a chain of steps
 * that read their input twice, the condition doubles with each step. Spark also makes up conditions
 * on join keys and on what {@code explode} takes apart. So such a reader gets a copy of the column
 * from a generator of one row, below which no condition on the copy can go. The step stands right
 * under the reader, because the plan further down must still equal one that is cached.
 */
public final class PinColumns extends Rule<LogicalPlan> {
  public static final PinColumns BEFORE_OPTIMIZER = new PinColumns();

  /** A condition with up to this many calls is worth pushing down; see {@link FilterCalls}. */
  private static final int FEW_CALLS = 8;

  private static final Literal ONCE = new Literal(1L, DataTypes.LongType);

  private PinColumns() {}

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return visit(plan, new HashMap<>());
  }

  /** {@code calls} gathers how many calls each column's formula has, written out in full. */
  private LogicalPlan visit(LogicalPlan plan, Map<ExprId, Integer> calls) {
    LogicalPlan operator =
        Expressions.mapSubqueries(plan.mapChildren(child -> visit(child, calls)), this::apply);
    if (operator instanceof Project project) {
      for (NamedExpression field : Scala.list(project.projectList())) {
        int count = count((Expression) field, calls);
        if (count > 0) {
          calls.put(field.exprId(), Math.min(count, FEW_CALLS + 1));
        }
      }
    }
    if (calls.isEmpty()) {
      return operator;
    } else if (operator instanceof Filter filter) {
      return pin(filter, columnsToPin(filter, calls));
    } else if (operator instanceof Join join && !JoinKeys.storesRows(join)) {
      return pin(join, columnsRead(join, column -> count(column, calls) > FEW_CALLS));
    } else if (operator instanceof Generate generate
        && generate.generator() instanceof CollectionGenerator
        && generate.unrequiredChildIndex().isEmpty()) {
      return pin(generate, columnsRead(generate, column -> count(column, calls) > 0));
    }
    return operator;
  }

  /** A condition that stays may be guarding later ones, which then must not pass it. */
  private static List<Attribute> columnsToPin(Filter filter, Map<ExprId, Integer> calls) {
    List<Attribute> pinned = new ArrayList<>();
    boolean follows = followsPinnedFilter(filter.child());
    for (Expression condition : Conditions.split(filter.condition())) {
      List<Attribute> read = Scala.list(condition.references());
      boolean isLarge = read.stream().anyMatch(column -> count(column, calls) > FEW_CALLS);
      if (isLarge || (follows && (count(condition, calls) > 0 || Conditions.mayFail(condition)))) {
        pinned.addAll(read);
        follows = true;
      }
    }
    return pinned;
  }

  private static boolean followsPinnedFilter(LogicalPlan plan) {
    return (plan instanceof Filter filter && isPin(filter.child()))
        || (plan.children().size() == 1 && followsPinnedFilter(plan.children().head()));
  }

  private static List<Attribute> columnsRead(LogicalPlan operator, Predicate<Attribute> wanted) {
    return Scala.<Attribute>list(operator.references()).stream().filter(wanted).toList();
  }

  private static int count(Expression expression, Map<ExprId, Integer> calls) {
    if (expression instanceof Attribute column) {
      return calls.getOrDefault(column.exprId(), 0);
    }
    return (expression instanceof RaggedCall ? 1 : 0)
        + Expressions.children(expression).stream().mapToInt(child -> count(child, calls)).sum();
  }

  /**
   * Some columns, and the parts of an operator's condition that are to read copies of them.
   *
   * @param belowJoins makes the copies under any inner joins, of which those parts may be the keys
   */
  record Pin(List<Attribute> columns, Predicate<Expression> readsCopies, boolean belowJoins) {}

  private static LogicalPlan pin(LogicalPlan reader, List<Attribute> columns) {
    return pinAll(reader, List.of(new Pin(columns, part -> true, false)));
  }

  static LogicalPlan pinAll(LogicalPlan reader, List<Pin> pins) {
    if (pins.stream().allMatch(pin -> pin.columns().isEmpty())) {
      return reader;
    }
    LogicalPlan pinned = reader;
    for (Pin pin : pins) {
      Map<ExprId, Attribute> copies = new HashMap<>();
      pin.columns().forEach(column -> copies.put(column.exprId(), column.newInstance()));
      pinned =
          pinned
              .mapChildren(child -> withCopies(child, copies, pin.belowJoins()))
              .mapExpressions(
                  expression ->
                      Conditions.all(
                          Conditions.conjuncts(expression).stream()
                              .map(
                                  part ->
                                      pin.readsCopies().test(part)
                                          ? readCopies(part, copies)
                                          : part)
                              .toList()));
    }
    return Expressions.select(Scala.list(reader.output()), pinned);
  }

  private static LogicalPlan withCopies(
      LogicalPlan plan, Map<ExprId, Attribute> copies, boolean belowJoins) {
    if (belowJoins && JoinKeys.isInner(plan)) {
      return plan.mapChildren(side -> withCopies(side, copies, true));
    }
    List<Expression> arguments = new ArrayList<>(List.of(ONCE));
    List<Attribute> output = new ArrayList<>();
    for (Attribute column : Scala.<Attribute>list(plan.output())) {
      Attribute copy = copies.get(column.exprId());
      if (copy != null && !output.contains(copy)) {
        arguments.add(column);
        output.add(copy);
      }
    }
    return output.isEmpty()
        ? plan
        : new Generate(
            new ReplicateRows(Scala.seq(arguments)),
            Scala.seq(List.of()),
            false,
            scala.Option.empty(),
            Scala.seq(output),
            plan);
  }

  /** A subquery's plan names the outer columns too, so it keeps the originals. */
  private static Expression readCopies(Expression expression, Map<ExprId, Attribute> copies) {
    if (expression instanceof Attribute column) {
      return copies.getOrDefault(column.exprId(), column);
    }
    return expression instanceof SubqueryExpression
        ? expression
        : expression.mapChildren(child -> readCopies(child, copies));
  }

  private static boolean isPin(LogicalPlan plan) {
    return plan instanceof Generate generate
        && generate.generator() instanceof ReplicateRows rows
        && rows.children().head().equals(ONCE);
  }

  /** Turns the generators into projections, once the optimizer is done. */
  static LogicalPlan release(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(PinColumns::release);
    if (!isPin(operator)) {
      return operator;
    }
    Generate pin = (Generate) operator;
    List<Expression> arguments = Expressions.children((Expression) pin.generator());
    List<NamedExpression> fields = Scala.list(pin.requiredChildOutput());
    for (int i = 1; i < arguments.size(); i++) {
      Attribute copy = pin.generatorOutput().apply(i - 1);
      fields.add(Expressions.alias(arguments.get(i), copy.name(), copy.exprId()));
    }
    return new Project(Scala.seq(fields), pin.child());
  }
}
