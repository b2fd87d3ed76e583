package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.internal.Checks;
import io.sparkragged.kernels.internal.WholeNumbers;
import io.sparkragged.kernels.internal.build.BadRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Cast$;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RuntimeReplaceable;
import org.apache.spark.sql.catalyst.expressions.Unevaluable;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, by parameter name. Each method checks that an argument is of some
 * kind, casts it where that loses nothing, and throws {@link WrongCall} otherwise.
 */
public final class Arguments {
  private final String functionName;
  private final boolean nullOnError;
  private final List<Parameter> parameters;
  private final List<Expression> expressions;
  private final Map<Integer, ArgumentConversion> conversions = new HashMap<>();

  public Arguments(
      String functionName,
      boolean nullOnError,
      List<Parameter> parameters,
      List<Expression> expressions) {
    this.functionName = functionName;
    this.nullOnError = nullOnError;
    this.parameters = parameters;
    this.expressions = new ArrayList<>(expressions);
  }

  public boolean isGiven(String name) {
    return isGiven(position(name));
  }

  /** Returns the positions of the arguments that the kernel gets. */
  public List<Integer> inputs() {
    return IntStream.range(0, expressions.size())
        .filter(i -> isGiven(i) && !parameters.get(i).isOption())
        .boxed()
        .toList();
  }

  /** Returns an argument's position among the kernel's inputs, or -1 if it is left out. */
  public int input(String name) {
    return inputs().indexOf(position(name));
  }

  public DataType type(String name) {
    ArgumentConversion conversion = conversions.get(position(name));
    return conversion == null ? get(name).dataType() : conversion.type();
  }

  public boolean isList(String name) {
    return type(name) instanceof ArrayType;
  }

  /** Takes an array of any elements. */
  public ArrayType list(String name) {
    return list(name, 1);
  }

  /** Takes an array that is nested at least {@code depth} deep. */
  public ArrayType list(String name, int depth) {
    DataType type = type(name);
    if (Types.depth(type) >= depth) {
      return (ArrayType) type;
    }
    if (!Types.isUntyped(type)) {
      throw wrongType(
          name, depth == 1 ? "an array" : "an array nested at least " + depth + " deep");
    }
    return (ArrayType) cast(name, Types.nest(DataTypes.NullType, depth));
  }

  /** Takes integers of any width, or {@link #wholeNumbers}, inside exactly {@code depth} arrays. */
  public void integers(String name, int depth) {
    DataType type = type(name);
    if (Types.isUntyped(type) && Types.depth(type) <= depth) {
      cast(name, Types.nest(DataTypes.LongType, depth));
    } else if (Types.depth(type) != depth || !(Types.leaf(type) instanceof NumericType)) {
      throw wrongType(
          name,
          depth == 0 ? "an integer" : "an array of " + "arrays of ".repeat(depth - 1) + "integers");
    }
    wholeNumbers(name);
  }

  /**
   * Makes {@code bigint} of any floats, doubles or decimals, at any depth, and returns the type. A
   * row on which one is not whole is bad, and such a constant is refused at once.
   */
  public DataType wholeNumbers(String name) {
    if (ArgumentConversion.givesIntegers(type(name))) {
      for (Number number : constantNumbers(name)) {
        if (number != null) {
          checkNow(() -> WholeNumbers.exact(name, number));
        }
      }
      conversions.put(position(name), ArgumentConversion.of(name, type(name), nullOnError));
    }
    return type(name);
  }

  /** Makes {@code array<double>} of any ML vectors, at any depth, and returns the type. */
  public DataType vectors(String name) {
    if (ArgumentConversion.givesArrays(type(name))) {
      conversions.put(position(name), ArgumentConversion.of(name, type(name), nullOnError));
    }
    return type(name);
  }

  /** Takes {@link #wholeNumbers} in the chosen fields of a struct, and {@link #vectors} in all. */
  public void convertFields(String name, Predicate<String> holdsIntegers) {
    StructType converted = new StructType();
    List<Integer> fields = new ArrayList<>();
    for (StructField field : ((StructType) type(name)).fields()) {
      DataType type = field.dataType().asNullable();
      if (ArgumentConversion.givesArrays(type)
          || (holdsIntegers.test(field.name()) && ArgumentConversion.givesIntegers(type))) {
        fields.add(converted.length());
        type = ArgumentConversion.typeAfter(type);
      }
      converted = converted.add(field.name(), type);
    }
    if (!fields.isEmpty()) {
      conversions.put(position(name), new ArgumentConversion(name, converted, fields, nullOnError));
    }
  }

  /** Takes an integer, and refuses at once a constant that would fail on every row. */
  public void count(String name) {
    count(name, 0);
  }

  public void count(String name, int least) {
    integers(name, 0);
    checkConstants(values -> Checks.atLeast(name, values[0].longValue(), least), name);
  }

  /** Takes an array of integers, and refuses at once a constant one with a NULL or one below 0. */
  public void counts(String name) {
    integers(name, 1);
    List<@Nullable Number> counts = constantNumbers(name);
    for (int i = 0; i < counts.size(); i++) {
      Number count = counts.get(i);
      if (count == null || count.longValue() < 0) {
        throw new WrongCall(
            "%s[%s] is %s but must be at least 0"
                .formatted(name, i, count == null ? "NULL" : count));
      }
    }
  }

  /**
   * Runs a kernel's check of some numbers now, if they are all constants, since it would fail on
   * every row. A {@code try_} call gives NULL for those rows.
   */
  public void checkConstants(Consumer<Number[]> check, String... names) {
    Number[] values = new Number[names.length];
    for (int i = 0; i < names.length; i++) {
      Number value = nullOnError || !isGiven(names[i]) ? null : number(constant(get(names[i])));
      if (value == null) {
        return;
      }
      values[i] = value;
    }
    checkNow(() -> check.accept(values));
  }

  /**
   * Takes numbers inside at least {@code depth} arrays or {@link #vectors}. Decimals become
   * doubles.
   */
  public DataType numbers(String name, int depth) {
    vectors(name);
    DataType type = depth == 0 ? type(name) : list(name, depth);
    DataType leaf = Types.leaf(type);
    if (leaf instanceof DecimalType || leaf instanceof NullType) {
      return cast(name, Types.withLeaf(type, DataTypes.DoubleType));
    }
    if (!(leaf instanceof NumericType)) {
      throw wrongType(name, "numbers, or arrays of numbers");
    }
    return type;
  }

  /** Takes numbers inside exactly {@code depth} arrays. Decimals become doubles. */
  public DataType numbersExactly(String name, int depth) {
    DataType type = vectors(name);
    if (Types.isUntyped(type)
        ? Types.depth(type) > depth
        : Types.depth(type) != depth || !(Types.leaf(type) instanceof NumericType)) {
      throw wrongType(
          name,
          depth == 0 ? "a number" : "an array of " + "arrays of ".repeat(depth - 1) + "numbers");
    }
    return numbers(name, depth);
  }

  /** Takes a number, and refuses at once a constant that is negative or NaN. */
  public void magnitude(String name) {
    numbersExactly(name, 0);
    if (!nullOnError
        && constant(get(name)) instanceof Number value
        && !(value.doubleValue() >= 0)) {
      throw new WrongCall(name + " is " + value + " but must be at least 0");
    }
  }

  /** Takes an array whose entries a kernel can compare as {@code <=>} does. */
  public void comparable(String name) {
    if (!Orderings.isOrderable(type(name))) {
      throw wrongType(name, "an array of entries that <=> can compare");
    }
    if (Orderings.isCollated(type(name))) {
      throw wrongType(name, "free of collations; cast its strings to UTF8_BINARY");
    }
  }

  /** Returns the size of an array that is a constant or is written as {@code array(...)}. */
  public OptionalInt knownSize(String name) {
    Expression array = get(name);
    while (array instanceof Cast cast && cast.child().dataType() instanceof ArrayType) {
      array = cast.child();
    }
    if (array instanceof CreateArray written) {
      return OptionalInt.of(written.children().size());
    }
    return constant(array) instanceof ArrayData value
        ? OptionalInt.of(value.numElements())
        : OptionalInt.empty();
  }

  /**
   * Takes a value that is to stand among the entries {@code level} arrays inside another argument,
   * and returns that argument's type. Untyped entries, as of {@code array()}, take the value's
   * type.
   */
  public DataType fillValue(String name, String listName, int level) {
    DataType value = type(name);
    DataType entry = Types.descend(type(listName), level);
    if (Types.isUntyped(entry) && Types.depth(entry) <= Types.depth(value)) {
      return cast(listName, Types.nest(value, level).asNullable());
    }
    if (!value.sameType(entry)) {
      String zone = SQLConf.get().sessionLocalTimeZone();
      if (!ExactConversion.isPossible(value, entry)) {
        Object constant = constant(get(name));
        throw new WrongCall(
            name
                + (constant == null ? "" : " " + get(name).sql())
                + " has the type "
                + value.simpleString()
                + ", which does not fit into "
                + entry.simpleString());
      }
      ExactCast.Target target = new ExactCast.Target(functionName, name, entry.asNullable(), zone);
      checkFits(get(name), target);
      expressions.set(position(name), new ExactCast(get(name), target, nullOnError));
    }
    return type(listName).asNullable();
  }

  public int integerOption(String name) {
    Number number = number(option(name));
    if (number == null
        || (isGiven(name) && !(type(name) instanceof NumericType))
        || number.doubleValue() != number.intValue()) {
      throw new WrongCall(name + " is " + get(name).sql() + " but must be a constant integer");
    }
    checkNow(() -> WholeNumbers.exact(name, number));
    return number.intValue();
  }

  /** Takes a constant boolean, which is false if it is left out. */
  public boolean flag(String name) {
    if (!isGiven(name)) {
      return false;
    }
    if (!(constant(get(name)) instanceof Boolean flag)) {
      throw new WrongCall(name + " is " + get(name).sql() + " but must be a constant boolean");
    }
    return flag;
  }

  /** Takes a constant string that names one of an enum's values, in any letter case. */
  public <E extends Enum<E>> E choice(String name, Class<E> type) {
    Object value = option(name);
    boolean isText = value instanceof UTF8String || value instanceof String;
    List<String> names = new ArrayList<>();
    for (E choice : type.getEnumConstants()) {
      if (isText && choice.name().equalsIgnoreCase(String.valueOf(value))) {
        return choice;
      }
      names.add("'" + choice.name().toLowerCase(Locale.ROOT) + "'");
    }
    throw new WrongCall(
        name
            + " is "
            + get(name).sql()
            + " but must be one of the constants "
            + String.join(", ", names));
  }

  public DataType cast(String name, DataType type) {
    if (!type(name).sameType(type)) {
      scala.Option<String> zone = scala.Option.apply(SQLConf.get().sessionLocalTimeZone());
      expressions.set(position(name), Cast$.MODULE$.apply(get(name), type, zone, true));
    }
    return type;
  }

  public WrongCall wrongType(String name, String expected) {
    return new WrongCall(
        name + " has the type " + get(name).dataType().simpleString() + " but must be " + expected);
  }

  /** Returns the arguments with the casts that the binder has asked for. */
  public List<Expression> expressions() {
    return expressions;
  }

  /** Returns the conversions that those arguments still need, by their positions. */
  public Map<Integer, ArgumentConversion> conversions() {
    return conversions;
  }

  private static void checkNow(Runnable check) {
    try {
      check.run();
    } catch (BadRow e) {
      throw new WrongCall(e.reason());
    }
  }

  /** Returns all that a constant holds inside any arrays. A {@code try_} call checks none. */
  private List<@Nullable Number> constantNumbers(String name) {
    List<@Nullable Number> numbers = new ArrayList<>();
    Object value = nullOnError ? null : constant(get(name));
    if (value != null) {
      addNumbers(value, get(name).dataType(), numbers);
    }
    return numbers;
  }

  private static void addNumbers(
      @Nullable Object value, DataType type, List<@Nullable Number> numbers) {
    if (value instanceof ArrayData array) {
      DataType element = Types.descend(type, 1);
      for (int i = 0; i < array.numElements(); i++) {
        addNumbers(array.isNullAt(i) ? null : array.get(i, element), element, numbers);
      }
    } else {
      numbers.add(number(value));
    }
  }

  private static @Nullable Number number(@Nullable Object value) {
    if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    }
    return value instanceof Number number ? number : null;
  }

  private static void checkFits(Expression value, ExactCast.Target target) {
    Object constant = constant(value);
    if (constant != null
        && new ExactConversion(target.zone())
            .convert(constant, value.dataType(), target.type())
            .isEmpty()) {
      throw new WrongCall(target.misfit(value.sql()));
    }
  }

  /** Returns an expression's value if it is known now and is not NULL. */
  private static @Nullable Object constant(Expression expression) {
    if (expression instanceof RuntimeReplaceable replaceable) {
      return constant(replaceable.replacement());
    }
    boolean known =
        expression.foldable()
            && !expression.exists(
                part -> part instanceof RuntimeReplaceable || part instanceof Unevaluable);
    return known ? expression.eval(null) : null;
  }

  private @Nullable Object option(String name) {
    return isGiven(name) ? constant(get(name)) : parameters.get(position(name)).defaultValue();
  }

  private boolean isGiven(int position) {
    return position < expressions.size()
        && !parameters.get(position).isLeftOutBy(expressions.get(position));
  }

  private Expression get(String name) {
    return expressions.get(position(name));
  }

  private int position(String name) {
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i).names().contains(name)) {
        return i;
      }
    }
    throw new IllegalArgumentException(functionName + " has no parameter " + name);
  }
}
