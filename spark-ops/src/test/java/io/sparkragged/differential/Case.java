package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Generator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A table and queries on it, all of which follow from the seed. */
record Case(
    long seed, Columns columns, boolean fitsParquet, int maxRowElements, List<Query> queries) {
  private static final int NEW_TERMS = 12;
  private static final int REUSED_TERMS = 2;
  private static final int OTHER_QUERIES = 2;

  /** Functions and placements take turns, so that a few consecutive seeds have them all. */
  static Case of(long seed) {
    Generator random = new Generator(seed);
    boolean fitsParquet = !random.oneIn(10);
    Values values = new Values(random, new SparkTypes(random, fitsParquet));
    Columns columns = new Columns(random.oneIn(2) ? random.between(62, 70) : random.between(8, 30));
    Guards guards = new Guards(random, values, columns);
    boolean isLimited = Math.floorMod(seed, 9) == 8;
    int maxRowElements = isLimited ? random.oneOf(5, 20, 64) : Terms.NO_LIMIT;
    Terms terms = new Terms(random, values, columns, guards, maxRowElements);

    List<Term> pool = new ArrayList<>(List.of(terms.failing()));
    List<Term> parts = new ArrayList<>();
    for (int i = 0; i < NEW_TERMS; i++) {
      parts.add(terms.start(inTurn(Recipe.ALL, seed * NEW_TERMS + i)));
      pool.add(terms.grow(parts.get(i), random.between(0, 3)));
    }
    for (int i = 0; i < REUSED_TERMS; i++) {
      pool.add(terms.grow(terms.pick(parts), random.between(0, 2)));
    }

    Placements placements = new Placements(random, terms, guards, columns, pool);
    List<Query> queries = new ArrayList<>(List.of(placements.projection(), placements.failure()));
    // The aggregates of these queries have no reference for the limit.
    for (int i = 0; i < OTHER_QUERIES && !isLimited; i++) {
      queries.add(inTurn(Placements.OTHERS, seed * OTHER_QUERIES + i).apply(placements));
    }
    return new Case(seed, columns, fitsParquet, maxRowElements, queries);
  }

  String sql() {
    return queries.stream().map(Query::sql).collect(Collectors.joining(";\n"));
  }

  private static <T> T inTurn(List<T> choices, long turn) {
    return choices.get(Math.floorMod(turn, choices.size()));
  }
}
