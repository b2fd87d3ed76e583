package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/**
 * Grows nested expressions from the inside. The references give each step's values at once, so the
 * next call's other arguments can be drawn to suit them, row by row.
 */
record Terms(Generator random, Values values, Columns columns, Guards guards, int maxRowElements) {
  static final int NO_LIMIT = Integer.MAX_VALUE;

  private static final int ATTEMPTS_AT_A_GOOD_ROW = 8;
  private static final int LONGEST_SQL = 350;
  private static final int LONGEST_TYPE = 160;

  /** Calls a function on new columns. */
  Term start(Recipe recipe) {
    CallSite site = recipe.bind(recipe.subject().drawType(values), values, maxRowElements);
    String name = nameOrTwin(recipe);
    List<List<Object>> rows = draw(site, name, row -> values.cell(site.type()));
    Term subject = columns.add(site.type(), row -> rows.get(row).get(site.subjectPosition()));
    return call(site, name, subject, rows);
  }

  /** Returns a term that fails on some row. */
  Term failing() {
    Term term = grow(start(pick(Recipe.ALL)), 1);
    return term.fails() ? term : failing();
  }

  /** Wraps a term in up to {@code steps} functions and conditionals. */
  Term grow(Term term, int steps) {
    if (steps == 0
        || term.sql().length() > LONGEST_SQL
        || term.type().catalogString().length() > LONGEST_TYPE) {
      return term;
    }
    Term next =
        switch (random.between(0, 8)) {
          case 0 -> guards.conditional(term);
          case 1 -> guards.condition(term);
          case 2, 3 -> new SparkCalls(random, values, columns, guards).apply(term);
          default -> callOn(term);
        };
    return grow(next, steps - 1);
  }

  /** Returns a column, or now and then calls that give its values back. */
  Term disguise(Term column) {
    if (maxRowElements < NO_LIMIT || !random.oneIn(6)) {
      return column;
    }
    boolean cuts = column.type() instanceof ArrayType && random.oneIn(2);
    return column.into(
        cuts ? "truncate_sequence($, 99999)" : "get(lengths_tile($, 1), 0)",
        column.type(),
        column::get);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.between(0, choices.size() - 1));
  }

  private Term callOn(Term subject) {
    Recipe recipe =
        pick(Recipe.ALL.stream().filter(each -> each.subject().accepts(subject.type())).toList());
    CallSite site = recipe.bind(subject.type(), values, maxRowElements);
    String name = nameOrTwin(recipe);
    return call(
        site, name, subject, draw(site, name, row -> subject.fails(row) ? null : subject.get(row)));
  }

  private String nameOrTwin(Recipe recipe) {
    return (random.oneIn(3) ? "try_" : "") + recipe.function();
  }

  /** Most calls that could fail get no bad row, since a guard would keep them out of batches. */
  private List<List<Object>> draw(CallSite site, String name, IntFunction<Object> subjectOfRow) {
    boolean keepsBadRows = name.startsWith("try_") || random.oneIn(4);
    List<List<Object>> rows = new ArrayList<>();
    for (int row : columns.rows()) {
      List<Object> arguments = site.draw(subjectOfRow.apply(row));
      for (int attempt = 1; !keepsBadRows && site.isBad(arguments); attempt++) {
        arguments = site.draw(subjectOfRow.apply(row));
        if (attempt == ATTEMPTS_AT_A_GOOD_ROW) {
          Collections.fill(arguments, null);
          break;
        }
      }
      rows.add(arguments);
    }
    return rows;
  }

  private Term call(CallSite site, String name, Term subject, List<List<Object>> rows) {
    List<Term> arguments = new ArrayList<>();
    for (CallSite.Argument argument : site.arguments()) {
      int position = arguments.size();
      if (position == site.subjectPosition()) {
        arguments.add(subject);
      } else if (argument.isCount() && random.oneIn(6)) {
        long count = random.between(1, 4);
        arguments.add(columns.id().map(Long.toString(count), DataTypes.IntegerType, id -> count));
      } else {
        arguments.add(disguise(columns.add(argument.type(), row -> rows.get(row).get(position))));
      }
    }
    return random.oneIn(8) ? inLambda(site, name, arguments) : site.apply(name, arguments);
  }

  /** The lambda runs twice in a row, so its first result must outlive its second call. */
  private Term inLambda(CallSite site, String name, List<Term> arguments) {
    Term subject = guards.safe(arguments.get(site.subjectPosition()));
    Term second =
        subject.type() instanceof ArrayType
            ? SparkCalls.reverse(subject)
            : subject.map("NULL", subject.type(), value -> null);
    List<Term> bodies = new ArrayList<>();
    for (Term entry : List.of(subject, second)) {
      arguments.set(site.subjectPosition(), new Term("x", entry.type(), entry.values()));
      bodies.add(site.apply(name, arguments));
    }
    Term body = bodies.get(0);
    Term again = bodies.get(1);
    // The optimizer knows that the list is never NULL, and may then skip a call that would fail.
    return guards.safe(
        body.into(
            "transform(array(" + subject.sql() + ", " + second.sql() + "), x -> $)",
            Types.nest(body.type(), 1),
            row -> again.fails(row) ? again.get(row) : Lists.of(body.get(row), again.get(row))));
  }
}
