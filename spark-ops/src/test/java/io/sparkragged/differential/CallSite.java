package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** One call with its types and options settled. A {@link Recipe} lists its arguments in order. */
final class CallSite {
  /** {@code isCount} says that a small positive constant may take the argument's place. */
  record Argument(DataType type, boolean isCount, Function<Draft, Object> draw) {}

  private static final String SLOT = "$";

  private final DataType type;
  private final boolean adds;
  private final Values values;
  private final int maxRowElements;
  private final List<Argument> arguments = new ArrayList<>();
  private final List<String> spellings = new ArrayList<>();
  private int subjectPosition;
  private Predicate<List<Object>> fillFits = row -> true;
  private DataType resultType;
  private Function<List<Object>, Object> reference;

  CallSite(DataType type, boolean adds, Values values, int maxRowElements) {
    this.maxRowElements = maxRowElements;
    this.type = type;
    this.adds = adds;
    this.values = values;
  }

  /** Returns the subject's type. */
  DataType type() {
    return type;
  }

  int rank() {
    return SparkTypes.rankOf(type);
  }

  Field number() {
    return SparkTypes.numberOf(type);
  }

  Values values() {
    return values;
  }

  CallSite subject() {
    subjectPosition = arguments.size();
    return argument(type, Draft::subject);
  }

  CallSite argument(DataType argumentType, Function<Draft, Object> draw) {
    return add(new Argument(argumentType, false, draw));
  }

  CallSite count(Function<Draft, Object> draw) {
    return add(new Argument(values.types().integer(), true, draw));
  }

  CallSite integers(int depth, Function<Draft, Object> draw) {
    return argument(Types.nest(values.types().integer(), depth), draw);
  }

  /** Adds a value for the entries {@code level} lists inside the subject. */
  CallSite fill(int level) {
    return fill(level, draft -> values.any(Types.descend(type, level)));
  }

  /** Among integers, the value is at times a {@code bigint}, which may not fit. */
  CallSite fill(int level, Function<Draft, Object> draw) {
    DataType entry = Types.descend(type, level);
    if (!Types.isInteger(entry) || values.random().oneIn(2)) {
      return argument(entry, draw);
    }
    int position = arguments.size();
    fillFits =
        fillFits.and(
            row -> Objects.equals(row.get(position), PlainValues.narrow(row.get(position), entry)));
    return argument(
        DataTypes.LongType,
        draft -> values.random().oneIn(10) ? (Object) Long.MAX_VALUE : draw.apply(draft));
  }

  /** Gives the last argument by name. */
  CallSite named(String name) {
    spellings.set(spellings.size() - 1, name + " => " + SLOT);
    return this;
  }

  CallSite constant(Reduction op) {
    spellings.add(quote(op));
    return this;
  }

  /** Adds an option by name, and leaves out some that have their default. */
  CallSite option(String name, Object value, Object fallback) {
    if (!value.equals(fallback) || values.random().oneIn(2)) {
      spellings.add(name + " => " + (value instanceof Enum<?> choice ? quote(choice) : value));
    }
    return this;
  }

  void gives(DataType result, Function<List<Object>, Object> slowReference) {
    resultType = result;
    reference = slowReference;
  }

  List<Argument> arguments() {
    return arguments;
  }

  int subjectPosition() {
    return subjectPosition;
  }

  /** Returns a row of arguments, which is mostly a good one. */
  List<Object> draw(Object subject) {
    Draft draft = new Draft(subject, new ArrayList<>());
    for (Argument argument : arguments) {
      draft.arguments().add(PlainValues.narrow(argument.draw().apply(draft), argument.type()));
    }
    return Lists.tabulate(
        arguments.size(),
        i -> i != subjectPosition && values.random().oneIn(20) ? null : draft.arguments().get(i));
  }

  boolean isBad(List<Object> row) {
    return evaluate("", row) instanceof Term.Failure;
  }

  /** Calls the function, or its twin if the name is that. */
  Term apply(String function, List<Term> terms) {
    Iterator<Term> next = terms.iterator();
    StringJoiner sql = new StringJoiner(", ", function + "(", ")");
    spellings.forEach(
        spelling ->
            sql.add(
                spelling.endsWith(SLOT) ? spelling.replace(SLOT, next.next().sql()) : spelling));
    return terms
        .get(subjectPosition)
        .into(
            sql.toString(),
            resultType,
            row -> evaluate(function, Lists.tabulate(terms.size(), i -> terms.get(i).get(row))));
  }

  private Object evaluate(String function, List<Object> row) {
    try {
      Refusal.require(fillFits.test(row));
      Object result =
          reference.apply(adds ? Lists.list(PlainValues.withDecimalsAsDoubles(row)) : row);
      Refusal.require(PlainValues.mostElements(result) <= maxRowElements);
      return result;
    } catch (Refusal e) {
      return function.startsWith("try_") ? null : new Term.Failure(function);
    }
  }

  private CallSite add(Argument argument) {
    arguments.add(argument);
    spellings.add(SLOT);
    return this;
  }

  static String quote(Enum<?> choice) {
    return "'" + choice.name().toLowerCase(Locale.ROOT) + "'";
  }
}
