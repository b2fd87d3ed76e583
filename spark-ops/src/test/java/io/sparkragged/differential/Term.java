package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.udf.internal.function.Orderings;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** An SQL expression, with the value that it must have in each row, or its {@link Failure}. */
record Term(String sql, DataType type, List<Object> values) {
  /** Stands for the value of a row that the named function must refuse. */
  record Failure(String function) {}

  Object get(int row) {
    return values.get(row);
  }

  boolean isTrue(int row) {
    return Objects.equals(get(row), true);
  }

  boolean fails(int row) {
    return get(row) instanceof Failure;
  }

  boolean fails() {
    return values.stream().anyMatch(Failure.class::isInstance);
  }

  /** Returns the term with only some of its rows. */
  Term at(List<Integer> rows) {
    return new Term(sql, type, rows.stream().map(this::get).toList());
  }

  /** Puts the term in place of the {@code $} of an expression that gives NULL for NULL. */
  Term map(String template, DataType result, UnaryOperator<Object> function) {
    return into(template, result, row -> get(row) == null ? null : function.apply(get(row)));
  }

  /** Puts the term in place of the {@code $} of an expression that evaluates it in every row. */
  Term into(String template, DataType result, IntFunction<Object> valueOfRow) {
    return new Term(
        template.replace("$", sql),
        result,
        Lists.tabulate(values.size(), row -> fails(row) ? get(row) : valueOfRow.apply(row)));
  }

  Term isNull() {
    return into("($ IS NULL)", DataTypes.BooleanType, row -> get(row) == null);
  }

  Term not() {
    return map("(NOT $)", type, value -> !(Boolean) value);
  }

  Term and(Term right) {
    return shortCircuit("AND", false, right);
  }

  Term or(Term right) {
    return shortCircuit("OR", true, right);
  }

  /** Returns the term, or if Spark cannot order its type, whether it is NULL. */
  Term orderable() {
    return Orderings.isOrderable(type) ? this : isNull();
  }

  /** Returns a term whose values are equal in SQL if they are in Java, but for a zero's sign. */
  Term asKey() {
    return Orderings.isCollated(type) ? isNull() : orderable();
  }

  private Term shortCircuit(String operator, boolean deciding, Term right) {
    return into(
        "($ " + operator + " " + right.sql + ")",
        type,
        row -> {
          if (Objects.equals(get(row), deciding)) {
            return deciding;
          }
          boolean staysUnknown = get(row) == null && Objects.equals(right.get(row), !deciding);
          return staysUnknown ? null : right.get(row);
        });
  }
}
