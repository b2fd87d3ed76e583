package io.sparkragged.kernels.testing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What references need of plain lists, which here may hold null. */
public final class Lists {
  private Lists() {}

  public static List<Object> of(Object... values) {
    return Arrays.asList(values);
  }

  @SuppressWarnings("unchecked")
  public static List<Object> list(Object value) {
    return (List<Object>) value;
  }

  public static List<Object> tabulate(int size, IntFunction<Object> element) {
    return IntStream.range(0, size)
        .mapToObj(element)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public static List<Object> map(Object list, UnaryOperator<Object> function) {
    return tabulate(list(list).size(), position -> function.apply(list(list).get(position)));
  }

  public static Map<String, Object> struct(List<String> names, Object... values) {
    Map<String, Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      struct.put(names.get(i), values[i]);
    }
    return struct;
  }

  public static Object field(Object struct, String name) {
    return ((Map<?, ?>) struct).get(name);
  }

  /** Applies a function to whatever is neither a list nor a struct, NULL included. */
  public static Object eachLeaf(Object value, UnaryOperator<Object> function) {
    if (value instanceof List) {
      return map(value, element -> eachLeaf(element, function));
    } else if (value instanceof Map<?, ?> struct) {
      Map<Object, Object> fields = new LinkedHashMap<>();
      struct.forEach((name, field) -> fields.put(name, eachLeaf(field, function)));
      return fields;
    }
    return function.apply(value);
  }

  /** Turns -0.0 into 0.0, after which {@code equals} agrees with SQL's {@code <=>}. */
  public static Object withUnsignedZeros(Object value) {
    return eachLeaf(
        value,
        leaf -> {
          if (leaf instanceof Float single) {
            return single + 0f;
          }
          return leaf instanceof Double real ? (Object) (real + 0.0) : leaf;
        });
  }

  /** Returns the most elements at any one depth of a value; a struct's fields count apart. */
  public static int mostElements(Object value) {
    Map<String, Integer> counts = new HashMap<>();
    count(value, "", counts);
    return Collections.max(counts.values());
  }

  private static void count(Object value, String path, Map<String, Integer> counts) {
    counts.merge(path, 1, Integer::sum);
    if (value instanceof List<?> list) {
      String inner = path + "[]";
      list.forEach(element -> count(element, inner, counts));
    } else if (value instanceof Map<?, ?> struct) {
      struct.forEach((name, field) -> count(field, path + "." + name, counts));
    }
  }
}
