package io.sparkragged.udf.internal.plan;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.udf.internal.exec.expression.BucketIfNew;
import io.sparkragged.udf.internal.exec.expression.GuardedKey;
import io.sparkragged.udf.internal.exec.expression.RaiseFault;
import io.sparkragged.udf.internal.exec.expression.ShortCircuit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateStruct;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningSubquery;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Explode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Generate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.jspecify.annotations.Nullable;

/**
 * Lets a call be the key of a hash or merge join, and still fail only on a pair of rows that the
 * join's other conditions admit.
 *
 * <p>A row whose {@link GuardedKey} fails has no value to be matched by, so it must meet the whole
 * other side. For that, both sides get extra copies of their rows, and the join a tag as one more
 * key. Where the left key is guarded:
 *
 * <pre>
 * left                                    right
 * tag 0      every row, with its key      tag 0               every row, with its key
 * tags 1-64  a row whose key failed       one of tags 1-64    a row, by its hash
 * </pre>
 *
 * <p>A pair of copies raises the fault if it meets the other conditions, and no copy is ever part
 * of the result. Rows that look alike to those conditions need only one copy, and the many tags
 * keep the copies from all going to one task.
 */
final class JoinKeys {
  private JoinKeys() {}

  static LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(JoinKeys::apply);
    if (operator instanceof Filter filter
        && filter.child() instanceof Join join
        && holdsOnlyKey(filter, join)) {
      Expression both = new And(condition(join), filter.condition());
      operator = withCondition(join, join.left(), join.right(), both);
    }
    // The rows of a stream are the join's stored state, which must keep its columns.
    return operator instanceof Join join && !storesRows(join) ? deferFaults(join) : operator;
  }

  static boolean storesRows(Join join) {
    return join.left().isStreaming() && join.right().isStreaming();
  }

  static boolean isInner(LogicalPlan plan) {
    return plan instanceof Join join && join.joinType() instanceof InnerLike && !storesRows(join);
  }

  static boolean isInnerWithoutKeys(Join join) {
    return join.joinType() instanceof InnerLike && equalities(condition(join), join).isEmpty();
  }

  /** Returns what Spark takes for the join's keys, which is nothing in a {@link ShortCircuit}. */
  private static List<Expression> equalities(Expression condition, Join join) {
    return Conditions.conjuncts(condition).stream()
        .filter(new Conditions.Sides(join)::areJoinedBy)
        .toList();
  }

  /** Spark 4 moves no condition that can fail into a join, and would form all pairs of rows. */
  private static boolean holdsOnlyKey(Filter filter, Join join) {
    Expression condition = filter.condition();
    return Expressions.hasCall(condition)
        && condition.deterministic()
        && filter.subqueries().isEmpty()
        && isInnerWithoutKeys(join)
        && !equalities(condition, join).isEmpty();
  }

  private static LogicalPlan deferFaults(Join join) {
    List<Expression> equalities = equalities(condition(join), join);
    Expression equality = equalities.stream().filter(JoinKeys::isGuarded).findFirst().orElse(null);
    if (equality == null) {
      return join;
    }
    List<Expression> others = Conditions.split(condition(join));
    others.removeIf(equality::semanticEquals);
    List<Expression> keys = Expressions.children(equality);
    int leftKey = keys.get(0).references().subsetOf(join.left().outputSet()) ? 0 : 1;
    Side left = new Side(join.left(), keys.get(leftKey), keys.get(1 - leftKey), others, 1);
    Side right = new Side(join.right(), keys.get(1 - leftKey), keys.get(leftKey), others, -1);

    List<Expression> conditions = new ArrayList<>();
    conditions.add(new EqualNullSafe(left.key(), right.key()));
    conditions.add(new EqualTo(left.tagFor(equality), right.tagFor(equality)));
    equalities.stream().filter(each -> !each.semanticEquals(equality)).forEach(conditions::add);
    Stream.of(
            others.stream().filter(each -> equalities.stream().noneMatch(each::semanticEquals)),
            left.raiseFault(),
            right.raiseFault())
        .flatMap(part -> part)
        .reduce(Conditions::then)
        .ifPresent(conditions::add);
    LogicalPlan joined =
        deferFaults(withCondition(join, left.plan, right.plan, Conditions.all(conditions)));
    // An outer or anti join also gives the copies that found no partner.
    for (Side side : List.of(left, right)) {
      if (!(join.joinType() instanceof InnerLike) && joined.outputSet().contains(side.tag)) {
        joined = new Filter(new Or(new IsNull(side.tag), side.isOriginal()), joined);
      }
    }
    return Expressions.select(Scala.list(join.output()), joined);
  }

  /** One input of the join, with its copies. The sign tells its faults' tags from the other's. */
  private static final class Side {
    final LogicalPlan plan;
    final Attribute tag =
        new AttributeReference(
            "tag",
            DataTypes.IntegerType,
            true,
            Metadata.empty(),
            NamedExpression.newExprId(),
            Scala.seq(List.of()));
    private final Expression value;
    private final @Nullable Expression fault;

    Side(
        LogicalPlan input, Expression key, Expression otherKey, List<Expression> others, int sign) {
      LogicalPlan rows = withoutRuntimeFilters(input);
      Expression seen =
          CreateStruct.create(
              Scala.seq(
                  Expressions.columnsRead(Scala.list(input.output()), others).stream()
                      .map(Expression.class::cast)
                      .toList()));
      List<Expression> tags = new ArrayList<>(List.of(array(Stream.of(integer(0)))));
      if (isGuarded(key)) {
        Expression noFault = new Literal(null, DataTypes.StringType);
        Alias attempt =
            Expressions.alias(new Attempt(noFault, unguarded(key), GuardedKey::faultOf), "key");
        rows = Expressions.append(rows, List.of(attempt));
        value = Expressions.field(attempt.toAttribute(), 0);
        fault = Expressions.field(attempt.toAttribute(), 1);
        tags.add(
            new If(
                new And(new IsNotNull(fault), new IsNotNull(new BucketIfNew(seen))),
                array(
                    IntStream.rangeClosed(1, BucketIfNew.BUCKETS).mapToObj(i -> integer(sign * i))),
                array(Stream.empty())));
      } else {
        Alias computed = Expressions.alias(key, "key");
        rows = Expressions.append(rows, List.of(computed));
        value = computed.toAttribute();
        fault = null;
      }
      if (isGuarded(otherKey)) {
        Alias bucket = Expressions.alias(new BucketIfNew(seen), "bucket");
        rows = Expressions.append(rows, List.of(bucket));
        Expression own = bucket.toAttribute();
        tags.add(
            new If(
                new IsNotNull(own),
                array(Stream.of(sign > 0 ? new UnaryMinus(own, false) : own)),
                array(Stream.empty())));
      }
      Alias allTags = Expressions.alias(new Concat(Scala.seq(tags)), "tags");
      rows = Expressions.append(rows, List.of(allTags));
      plan =
          new Generate(
              new Explode(allTags.toAttribute()),
              Scala.seq(List.of(rows.output().size() - 1)),
              false,
              scala.Option.empty(),
              Scala.seq(List.of(tag)),
              rows);
    }

    Expression isOriginal() {
      return new EqualTo(tag, integer(0));
    }

    /** Copies all have NULL, and so match by their tags alone. */
    Expression key() {
      return new If(isOriginal(), value, new Literal(null, value.dataType()));
    }

    /** Under {@code =} a row without a value matches nothing, and neither does a NULL tag. */
    Expression tagFor(Expression equality) {
      return equality instanceof EqualTo
          ? new If(new And(isOriginal(), new IsNull(value)), new Literal(null, tag.dataType()), tag)
          : tag;
    }

    Stream<Expression> raiseFault() {
      return Stream.ofNullable(fault).map(RaiseFault::new);
    }
  }

  /** A filter that Spark derived from the key would compute it with no guard. */
  private static LogicalPlan withoutRuntimeFilters(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(JoinKeys::withoutRuntimeFilters);
    if (!(operator instanceof Filter filter)) {
      return operator;
    }
    List<Expression> conditions = Conditions.split(filter.condition());
    return conditions.removeIf(JoinKeys::isRuntimeFilterOnKey)
        ? new Filter(Conditions.all(conditions), filter.child())
        : filter;
  }

  private static boolean isRuntimeFilterOnKey(Expression condition) {
    if (condition instanceof DynamicPruningSubquery pruning) {
      return isGuarded(pruning) || pruning.buildKeys().exists(JoinKeys::isGuarded);
    }
    return condition instanceof BloomFilterMightContain bloom
        && (isGuarded(bloom)
            || bloom.exists(
                part ->
                    part instanceof SubqueryExpression subquery
                        && subquery
                            .plan()
                            .exists(node -> node.expressions().exists(JoinKeys::isGuarded))));
  }

  static boolean isGuarded(Expression expression) {
    return expression.exists(part -> part instanceof GuardedKey);
  }

  private static Expression unguarded(Expression key) {
    return key instanceof GuardedKey ? key.children().head() : key.mapChildren(JoinKeys::unguarded);
  }

  private static Expression condition(Join join) {
    return join.condition().isEmpty() ? Literal.TrueLiteral() : join.condition().get();
  }

  private static Join withCondition(
      Join join, LogicalPlan left, LogicalPlan right, Expression condition) {
    return new Join(left, right, join.joinType(), scala.Option.apply(condition), join.hint());
  }

  private static Expression integer(int value) {
    return new Literal(value, DataTypes.IntegerType);
  }

  private static Expression array(Stream<Expression> tags) {
    List<Expression> elements = tags.toList();
    return elements.isEmpty()
        ? Literal$.MODULE$.apply(new int[0])
        : new CreateArray(Scala.seq(elements), false);
  }
}
