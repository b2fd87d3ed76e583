package io.sparkragged.udf.internal.function;

import io.sparkragged.bridge.internal.convert.Types;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * One parameter of a function.
 *
 * @param names its name, then any other that SQL may use for it
 * @param defaultValue its value where it is left out
 */
public record Parameter(
    List<String> names, Kind kind, boolean isOptional, @Nullable Object defaultValue) {

  /**
   * A NULL of this type holds the place of an optional argument that is left out before a given
   * one. A plain NULL is an argument, and gives a NULL row.
   */
  public static final DataType LEFT_OUT =
      Types.struct(List.of("ragged_left_out"), DataTypes.BooleanType);

  /** What an argument may be, which also decides its types in the generated wrappers. */
  public enum Kind {
    COLUMN,
    /** A column that is often a constant whole number. */
    COUNT,
    /** A column that is often a constant number. */
    FACTOR,
    /** A column that is often a constant element. */
    FILL_VALUE,
    INTEGER_OPTION,
    BOOLEAN_OPTION,
    /** A constant that names one of a few choices. */
    STRING_OPTION,
    /** A constant that names a {@code Reduction}. */
    REDUCTION_OPTION
  }

  public static Parameter column(String... names) {
    return of(Kind.COLUMN, names);
  }

  public static Parameter of(Kind kind, String... names) {
    return new Parameter(List.of(names), kind, false, null);
  }

  public static Parameter option(String name, int defaultValue) {
    return new Parameter(List.of(name), Kind.INTEGER_OPTION, true, defaultValue);
  }

  public static Parameter option(String name, Enum<?> defaultValue) {
    return new Parameter(
        List.of(name), Kind.STRING_OPTION, true, defaultValue.name().toLowerCase(Locale.ROOT));
  }

  public Parameter withDefault(Object value) {
    return new Parameter(names, kind, true, value);
  }

  public Parameter optional() {
    return new Parameter(names, kind, true, defaultValue);
  }

  public String name() {
    return names.get(0);
  }

  /** Tells whether a call can be without the argument, which no default then stands in for. */
  public boolean mayBeLeftOut() {
    return isOptional && defaultValue == null;
  }

  public boolean isLeftOutBy(Expression argument) {
    return isOptional && argument.dataType().equals(LEFT_OUT);
  }

  /** Tells whether the argument is a constant that is read at analysis and is no kernel input. */
  public boolean isOption() {
    return kind == Kind.INTEGER_OPTION
        || kind == Kind.BOOLEAN_OPTION
        || kind == Kind.STRING_OPTION
        || kind == Kind.REDUCTION_OPTION;
  }
}
