package io.sparkragged.udf.internal.plan;

import io.sparkragged.udf.internal.exec.expression.RaggedAggregate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Computes the calls that {@link AlignSequences} has lined up as one call on a struct, which has
 * the same order. Apart, each would hold the values of all the calls before it. A stream keeps them
 * apart, since its checkpoint has a state for each.
 */
final class MergeSequences {
  /** A call with its tie-breakers and its value, and all else that another must share with it. */
  private record Member(AggregateExpression call, List<Expression> values, List<Object> order) {
    static Member of(AggregateExpression call) {
      RaggedAggregate function = (RaggedAggregate) call.aggregateFunction();
      List<Expression> rest =
          Expressions.children(function).subList(0, 1 + function.arguments().size());
      rest.remove(1);
      return new Member(
          call,
          function.sortedValues().stream().map(Expression::canonicalized).toList(),
          List.of(
              function.aggregate(),
              call.filter().map(Expression::canonicalized),
              rest.stream().map(Expression::canonicalized).toList()));
    }

    boolean covers(Member other) {
      return order.equals(other.order)
          && values.size() >= other.values.size()
          && values.subList(0, other.values.size()).equals(other.values);
    }
  }

  private MergeSequences() {}

  static LogicalPlan apply(LogicalPlan plan) {
    LogicalPlan operator = plan.mapChildren(MergeSequences::apply);
    if (!(operator instanceof Aggregate) || operator.isStreaming()) {
      return operator;
    }
    List<Member> members = new ArrayList<>();
    operator.mapExpressions(
        field ->
            Expressions.mapAggregates(
                field,
                call -> {
                  if (AlignSequences.isOrdered(call) && !ignoresNulls(call)) {
                    members.add(Member.of(call));
                  }
                  return call;
                }));
    members.sort(Comparator.comparing((Member member) -> member.values().size()).reversed());
    Map<AggregateExpression, Expression> fields = new HashMap<>();
    for (Member longest : members) {
      List<Member> covered =
          members.stream()
              .filter(longest::covers)
              .filter(each -> !fields.containsKey(each.call()))
              .toList();
      if (covered.stream().anyMatch(each -> each.values().size() < longest.values().size())) {
        Expression merged =
            ((RaggedAggregate) longest.call().aggregateFunction())
                .ofAllValues()
                .toAggregateExpression(false, longest.call().filter());
        covered.forEach(each -> fields.put(each.call(), field(merged, each)));
      }
    }
    return operator.mapExpressions(
        field -> Expressions.mapAggregates(field, call -> fields.getOrDefault(call, call)));
  }

  /** Such a call has rows of its own, which a struct of several values cannot tell. */
  private static boolean ignoresNulls(AggregateExpression call) {
    return ((RaggedAggregate) call.aggregateFunction()).aggregate().aggregate().ignoresNulls();
  }

  private static Expression field(Expression merged, Member member) {
    StructType values = (StructType) ((ArrayType) merged.dataType()).elementType();
    int ordinal = member.values().size() - 1;
    StructField stored = values.fields()[ordinal];
    StructField field =
        new StructField(
            stored.name(),
            ((ArrayType) member.call().dataType()).elementType(),
            true,
            stored.metadata());
    return new GetArrayStructFields(merged, field, ordinal, values.length(), true);
  }
}
