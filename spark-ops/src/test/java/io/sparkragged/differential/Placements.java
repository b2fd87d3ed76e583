package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/** Puts a case's terms into each part of a query that can hold an expression. */
record Placements(Generator random, Terms terms, Guards guards, Columns columns, List<Term> pool) {
  /** What a case runs some of, besides its projection and its failing query. */
  static final List<Function<Placements, Query>> OTHERS =
      List.of(
          Placements::filter,
          Placements::joinKey,
          Placements::aggregation,
          Placements::joinCondition,
          Placements::groupingKey,
          Placements::window,
          Placements::explosion,
          Placements::filteredSubquery);

  Query projection() {
    List<Term> fields = new ArrayList<>(List.of(columns.id()));
    pool.forEach(term -> fields.add(guards.safe(term)));
    fields.add(guards.condition(failingTerm()));
    fields.add(guards.condition(anyTerm()));
    return new Query(fields, "FROM t");
  }

  /** Leaves bad rows unguarded. */
  Query failure() {
    if (terms.maxRowElements() == Terms.NO_LIMIT && random.oneIn(6)) {
      Aggregate mixed =
          random.oneIn(2) ? aggregates().segmentAgg(true) : aggregates().slicesAgg(true);
      return new Query(List.of(mixed.of(List.of(columns.rows()))), "FROM t");
    }
    Term term = terms.failing();
    Term test = guards.comparison(term);
    Term id = test.into("id", DataTypes.IntegerType, row -> (long) row);
    return switch (random.between(0, 4)) {
      case 0 -> new Query(List.of(id), "FROM t WHERE " + test.sql());
      case 1 -> new Query(List.of(test.into("max($)", test.type(), test::get)), "FROM t");
      case 2 -> new Query(List.of(id), "FROM t GROUP BY id HAVING bool_or(" + test.sql() + ")");
      default -> new Query(List.of(columns.id(), term), "FROM t");
    };
  }

  /** The filter also guards the select list. */
  private Query filter() {
    Term selected = anyTerm();
    Term admits = guards.admitting(selected);
    Term other = guards.condition(anyTerm());
    Term condition = random.oneIn(2) ? admits.and(other) : other.and(admits);
    List<Integer> rows = columns.rowsWhere(condition::isTrue);
    return new Query(
        List.of(columns.id().at(rows), selected.at(rows)), "FROM t WHERE " + condition.sql());
  }

  /** Spark pushes the outer filter down to the inner one, with the term in place of its name. */
  private Query filteredSubquery() {
    Term term = anyTerm();
    Term admits = guards.admitting(term);
    Term named = new Term("named", term.type(), term.values());
    Term test = guards.comparison(named);
    List<Integer> rows = columns.rowsWhere(admits.and(test)::isTrue);
    return new Query(
        List.of(columns.id().at(rows), named.at(rows)),
        "FROM (SELECT *, %s AS named FROM t WHERE %s) WHERE %s"
            .formatted(term.sql(), admits.sql(), test.sql()));
  }

  private Query joinKey() {
    Term key = anyTerm().asKey();
    Term admits = guards.admitting(key);
    Term wanted =
        columns.add(
            key.type(),
            row -> {
              int source = terms.pick(columns.rows());
              return key.fails(source) ? null : Lists.withUnsignedZeros(key.get(source));
            });
    boolean matchesNull = random.oneIn(3);
    List<Integer> left = new ArrayList<>();
    List<Integer> right = new ArrayList<>();
    for (int row : columns.rowsWhere(admits::isTrue)) {
      Object value = Lists.withUnsignedZeros(key.get(row));
      for (int other : columns.rows()) {
        if (value == null
            ? matchesNull && wanted.get(other) == null
            : value.equals(wanted.get(other))) {
          left.add(row);
          right.add(other);
        }
      }
    }
    String hint = "/*+ " + random.oneOf("BROADCAST", "MERGE", "SHUFFLE_HASH") + "(u) */ id";
    return new Query(
        List.of(idAs(hint).at(left), idAs("other").at(right)),
        "FROM t JOIN (SELECT id AS other, %s AS wanted FROM t) u ON %s AND %s %s wanted"
            .formatted(wanted.sql(), admits.sql(), key.sql(), matchesNull ? "<=>" : "="));
  }

  private Query joinCondition() {
    Term condition = guards.condition(anyTerm());
    Term other =
        condition.into(
            "other",
            DataTypes.IntegerType,
            row -> condition.isTrue(row) ? (Object) (long) row : null);
    return new Query(
        List.of(columns.id(), other),
        "FROM t LEFT JOIN (SELECT id AS other FROM t) u ON %s AND %s"
            .formatted(random.oneOf("other = id", "other BETWEEN id AND id"), condition.sql()));
  }

  /** The first field decides whether Spark's operators or the library's do the grouping. */
  private Query groupingKey() {
    Term key = safeTerm().asKey();
    List<List<Integer>> groups = groupsOf(key);
    String first = random.oneOf("min(id)", "ragged_reduce(collect_sequence(id, id), 'min')");
    return new Query(
        List.of(idAs(first).at(firstRows(groups)), keysOf(key, groups)),
        "FROM t GROUP BY " + random.oneOf("2", key.sql()));
  }

  private Query aggregation() {
    int last = random.oneOf(0, 3, 70);
    Term key =
        columns.add(
            DataTypes.IntegerType,
            row -> random.oneIn(9) ? null : (Object) (long) random.between(0, last));
    Term value = anyTerm();
    Aggregate sequence = aggregates().collectSequence(value);
    List<Aggregate> calls = new ArrayList<>();
    calls.add(value.fails() ? sequence.filter(guards.admitting(value)) : sequence);
    calls.add(aggregates().collectSequence(safeTerm()));
    calls.add(aggregates().segmentAgg(false));
    calls.add(aggregates().slicesAgg(false));
    if (random.oneIn(2)) {
      Term term = safeTerm();
      calls.add(
          new Aggregate(
              "max_by(" + term.sql() + ", id)",
              term.type(),
              rows -> term.get(Collections.max(rows))));
    }
    List<List<Integer>> groups = groupsOf(key);
    List<Term> fields = new ArrayList<>(List.of(keysOf(key, groups)));
    calls.forEach(call -> fields.add(call.of(groups)));
    return new Query(fields, "FROM t GROUP BY " + key.sql());
  }

  private Query window() {
    Term key = safeTerm().asKey();
    Map<Integer, List<Integer>> peers = new HashMap<>();
    groupsOf(key).forEach(group -> group.forEach(row -> peers.put(row, group)));
    List<List<Integer>> frames = new ArrayList<>();
    for (int row : columns.rows()) {
      int end = peers.get(row).indexOf(row) + 1;
      frames.add(peers.get(row).subList(Math.max(0, end - 3), end));
    }
    String order = "PARTITION BY " + key.sql() + " ORDER BY id";
    Term lagged = safeTerm();
    Aggregate lag =
        new Aggregate(
            "lag(" + lagged.sql() + ")",
            lagged.type(),
            rows -> rows.size() == 1 ? null : lagged.get(rows.get(rows.size() - 2)));
    Aggregate ours =
        switch (random.between(0, 2)) {
          case 0 -> aggregates().segmentAgg(false);
          case 1 -> aggregates().slicesAgg(false);
          default -> aggregates().collectSequence(safeTerm());
        };
    return new Query(
        List.of(
            columns.id(),
            lag.over(order).of(frames),
            ours.over(order + " ROWS BETWEEN 2 PRECEDING AND CURRENT ROW").of(frames)),
        "FROM t");
  }

  private Query explosion() {
    Term term = safeTerm();
    Term list =
        term.type() instanceof ArrayType
            ? term
            : term.map(
                "lengths_tile($, 2)", Types.nest(term.type(), 1), each -> List.of(each, each));
    List<Integer> rows = new ArrayList<>();
    List<Object> places = new ArrayList<>();
    List<Object> entries = new ArrayList<>();
    for (int row : columns.rowsWhere(each -> list.get(each) != null)) {
      List<Object> own = Lists.list(list.get(row));
      rows.addAll(Collections.nCopies(own.size(), row));
      places.addAll(Lists.tabulate(own.size(), place -> (long) place));
      entries.addAll(own);
    }
    return new Query(
        List.of(
            columns.id().at(rows),
            new Term("place", DataTypes.IntegerType, places),
            new Term("item", Types.descend(list.type(), 1), entries)),
        "FROM t LATERAL VIEW posexplode(" + list.sql() + ") items AS place, item");
  }

  private Term anyTerm() {
    return random.oneIn(3) ? failingTerm() : terms.pick(pool);
  }

  private Term failingTerm() {
    return terms.pick(pool.stream().filter(Term::fails).toList());
  }

  private Term safeTerm() {
    return random.oneIn(5) ? guards.condition(anyTerm()) : guards.safe(anyTerm());
  }

  private Term idAs(String sql) {
    return columns.id().map(sql, DataTypes.IntegerType, id -> id);
  }

  private Aggregates aggregates() {
    return new Aggregates(random, terms, columns);
  }

  private List<List<Integer>> groupsOf(Term key) {
    Map<Object, List<Integer>> groups = new LinkedHashMap<>();
    for (int row : columns.rows()) {
      groups
          .computeIfAbsent(Lists.withUnsignedZeros(key.get(row)), absent -> new ArrayList<>())
          .add(row);
    }
    return List.copyOf(groups.values());
  }

  private static Term keysOf(Term key, List<List<Integer>> groups) {
    return key.at(firstRows(groups)).map("$", key.type(), Lists::withUnsignedZeros);
  }

  private static List<Integer> firstRows(List<List<Integer>> groups) {
    return groups.stream().map(group -> group.get(0)).toList();
  }
}
