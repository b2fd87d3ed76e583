package io.sparkragged.testkit;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Finds the first difference between two {@link Values#plain} values. */
final class Comparison {
  static final Comparison EXACT = new Comparison(false, 0, 0);

  private final boolean tolerant;
  private final double absolute;
  private final double relative;

  /** The reason is put into words only if it is shown, since matching rows finds very many. */
  record Difference(String path, Supplier<String> reason) {
    Difference under(String step) {
      return new Difference(step + path, reason);
    }
  }

  private Comparison(boolean tolerant, double absolute, double relative) {
    this.tolerant = tolerant;
    this.absolute = absolute;
    this.relative = relative;
  }

  static Comparison within(double absolute, double relative) {
    for (double tolerance : new double[] {absolute, relative}) {
      if (!Double.isFinite(tolerance) || tolerance < 0) {
        throw new IllegalArgumentException(
            "a tolerance is " + tolerance + " but must be finite and at least 0");
      }
    }
    return new Comparison(true, absolute, relative);
  }

  /** {@code type} is that of the actual value, and names the fields of its structs. */
  @Nullable Difference first(@Nullable Object expected, @Nullable Object actual, DataType type) {
    if (expected instanceof Values.Struct wanted
        && actual instanceof Values.Struct found
        && type instanceof StructType struct
        && wanted.fields().size() == found.fields().size()) {
      return inStructs(wanted.fields(), found.fields(), struct.fields());
    } else if (expected instanceof List<?> wanted
        && actual instanceof List<?> found
        && type instanceof ArrayType array) {
      return inLists(wanted, found, array.elementType());
    } else if (expected instanceof Map<?, ?> wanted
        && actual instanceof Map<?, ?> found
        && type instanceof MapType map) {
      return inMaps(wanted, found, map.valueType());
    }
    return Objects.equals(expected, actual) || isClose(expected, actual)
        ? null
        : new Difference("", () -> contrast(expected, actual));
  }

  /** Returns a hash that is the same for any two values that have no difference. */
  int hash(@Nullable Object value) {
    if (value instanceof Values.Struct struct) {
      return hash(struct.fields());
    } else if (value instanceof List<?> list) {
      return list.stream().mapToInt(this::hash).reduce(1, (all, next) -> 31 * all + next);
    } else if (value instanceof Map<?, ?> map) {
      return map.keySet().hashCode() + map.values().stream().mapToInt(this::hash).sum();
    }
    return tolerant && isFloatingPoint(value) ? 0 : Objects.hashCode(value);
  }

  private @Nullable Difference inStructs(List<?> expected, List<?> actual, StructField[] fields) {
    for (int i = 0; i < fields.length; i++) {
      Difference difference = first(expected.get(i), actual.get(i), fields[i].dataType());
      if (difference != null) {
        return difference.under("." + fields[i].name());
      }
    }
    return null;
  }

  private @Nullable Difference inLists(List<?> expected, List<?> actual, DataType elementType) {
    int common = Math.min(expected.size(), actual.size());
    for (int i = 0; i < common; i++) {
      Difference difference = first(expected.get(i), actual.get(i), elementType);
      if (difference != null) {
        return difference.under("[" + i + "]");
      }
    }
    return expected.size() == actual.size()
        ? null
        : new Difference(
            "[" + common + "]",
            () ->
                "expected %d entries but there were %d".formatted(expected.size(), actual.size()));
  }

  private @Nullable Difference inMaps(Map<?, ?> expected, Map<?, ?> actual, DataType valueType) {
    for (Map.Entry<?, ?> entry : expected.entrySet()) {
      Difference difference =
          actual.containsKey(entry.getKey())
              ? first(entry.getValue(), actual.get(entry.getKey()), valueType)
              : new Difference("", () -> "the key is missing");
      if (difference != null) {
        return difference.under("[" + Values.spell(entry.getKey()) + "]");
      }
    }
    for (Object key : actual.keySet()) {
      if (!expected.containsKey(key)) {
        return new Difference("[" + Values.spell(key) + "]", () -> "the key is not expected");
      }
    }
    return null;
  }

  private boolean isClose(@Nullable Object expected, @Nullable Object actual) {
    return tolerant
        && isFloatingPoint(expected)
        && expected instanceof Number wanted
        && actual instanceof Number found
        && wanted.getClass() == found.getClass()
        && Double.isFinite(wanted.doubleValue())
        && Double.isFinite(found.doubleValue())
        && Math.abs(found.doubleValue() - wanted.doubleValue())
            <= absolute + relative * Math.abs(wanted.doubleValue());
  }

  private static boolean isFloatingPoint(@Nullable Object value) {
    return value instanceof Float || value instanceof Double;
  }

  private static String contrast(@Nullable Object expected, @Nullable Object actual) {
    if (expected != null && actual != null && expected.getClass() != actual.getClass()) {
      return "expected the %s %s but was the %s %s"
          .formatted(
              expected.getClass().getSimpleName(),
              Values.spell(expected),
              actual.getClass().getSimpleName(),
              Values.spell(actual));
    }
    return "expected " + Values.spell(expected) + " but was " + Values.spell(actual);
  }
}
