package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Applies Spark's own functions, of which only those that ANSI mode does not change. */
record SparkCalls(Generator random, Values values, Columns columns, Guards guards) {
  Term apply(Term term) {
    if (term.type() instanceof ArrayType array && !random.oneIn(4)) {
      return onArray(term, array);
    } else if (term.type() instanceof StructType struct && !random.oneIn(4)) {
      StructField field = random.oneOf(struct.fields());
      return term.map(
          "$.`" + field.name() + "`", field.dataType(), value -> Lists.field(value, field.name()));
    }
    // The optimizer may drop a part of a constructor, and with it a failure.
    return random.oneIn(4) ? orElse(term) : construct(guards.safe(term));
  }

  static Term reverse(Term term) {
    return term.map(
        "reverse($)",
        term.type(),
        value -> {
          List<Object> copy = new ArrayList<>(Lists.list(value));
          Collections.reverse(copy);
          return copy;
        });
  }

  private Term onArray(Term term, ArrayType type) {
    int position = random.between(0, 1);
    return switch (random.between(0, 6)) {
      case 0 -> reverse(term);
      case 1 -> term.map("slice($, 1, 3)", type, value -> entries(value).limit(3).toList());
      case 2 ->
          term.map(
              "get($, " + position + ")",
              type.elementType(),
              value ->
                  position < Lists.list(value).size() ? Lists.list(value).get(position) : null);
      case 3 -> term.map("array_size($)", DataTypes.IntegerType, value -> entries(value).count());
      case 4 ->
          term.map(
              "filter($, entry -> entry IS NOT NULL)",
              type,
              value -> entries(value).filter(Objects::nonNull).toList());
      default ->
          type.elementType() instanceof ArrayType inner
              ? term.map("flatten($)", inner, SparkCalls::flatten)
              : concat(term);
    };
  }

  private Term concat(Term term) {
    Term tail = like(term);
    return term.into(
        "concat($, " + tail.sql() + ")",
        term.type(),
        row -> flatten(Lists.of(term.get(row), tail.get(row))));
  }

  private Term orElse(Term term) {
    Term other = like(term);
    return term.into(
        "coalesce($, " + other.sql() + ")",
        term.type(),
        row -> (term.get(row) == null ? other : term).get(row));
  }

  private Term construct(Term term) {
    DataType type = term.type();
    if (random.oneIn(4)) {
      return term.into(
          "map(1, $)",
          DataTypes.createMapType(DataTypes.IntegerType, type),
          row -> {
            SortedMap<Object, Object> entries = new TreeMap<>();
            entries.put(1L, term.get(row));
            return new PlainValues.Entries(entries);
          });
    } else if (random.oneIn(3)) {
      List<String> names = List.of("a", "b");
      return term.into(
          "named_struct('a', id, 'b', $)",
          Types.struct(names, DataTypes.IntegerType, type),
          row -> Lists.struct(names, (long) row, term.get(row)));
    }
    Term other = like(term);
    return term.into(
        "array($, " + other.sql() + ")",
        Types.nest(type, 1),
        row -> Lists.of(term.get(row), other.get(row)));
  }

  private Term like(Term term) {
    return columns.add(term.type(), row -> values.any(term.type()));
  }

  private static Object flatten(Object lists) {
    return entries(lists).anyMatch(Objects::isNull)
        ? null
        : entries(lists).flatMap(SparkCalls::entries).toList();
  }

  private static Stream<Object> entries(Object list) {
    return Lists.list(list).stream();
  }
}
