package io.sparkragged.plans;

import io.sparkragged.kernels.testing.Generator;

/** Random calls on the columns of a {@link Relation}, each with its built-in twin. */
record Calls(Generator random) {
  private static final Twin REVERSE =
      new Twin("reverse_sequence(%1$s, greatest(size(%1$s), 0))", "reverse(%1$s)");
  private static final Twin SEQUENCE =
      new Twin(
          "collect_sequence(%1$s, %2$s)%3$s",
          "(sort_array(collect_list(named_struct('t', %2$s, 'v', %1$s))%3$s)).v");

  /** A row function that gives {@code array<bigint>}. */
  Twin list() {
    Twin input =
        random.oneIn(3)
            ? list()
            : Twin.of(random.oneOf("a", "array(k, t)", "array(%s, t)".formatted(column())));
    return switch (random.between(0, 5)) {
      case 0, 1 -> REVERSE.with(input);
      case 2 ->
          new Twin("fill_empty_rows(%1$s, %2$s)", "if(size(%1$s) > 0, %1$s, array(%2$s))")
              .with(input, column());
      case 3 -> new Twin("truncate_sequence(%s, 2)", "slice(%s, 1, 2)").with(input);
      case 4 ->
          new Twin(
                  "pad_sequence(%s, 3, 0)",
                  "slice(concat(nvl(%s, array()), array(0L, 0L, 0L)), 1, 3)")
              .with(input);
      default -> Twin.format("(%s).f", REVERSE.with("array(named_struct('f', " + column() + "))"));
    };
  }

  /** The entry of {@code a} at a position, which fails where there is none. */
  Twin strictEntry(Object position) {
    return new Twin("get(ragged_gather(a, array(%s)), 0)", "get(a, %s)").with(position);
  }

  /** A condition whose calls fail on the rows that its earlier parts exclude. */
  Twin guardedCondition() {
    int position = random.between(0, 2);
    Twin entry = strictEntry(position);
    String size = "nvl(size(a), 0)";
    Twin condition =
        switch (random.between(0, 3)) {
          case 0 -> Twin.format("(%s > %s AND %s > 1)", size, position, entry);
          case 1 -> Twin.format("(%s <= %s OR %s < 7)", size, position, entry);
          case 2 ->
              Twin.format(
                  "(%1$s > %2$s AND t >= 0 AND (%3$s = 2 OR %3$s > x))", size, position, entry);
          default -> Twin.format("NOT (%s > %s AND %s IN (0, 2, 4))", size, position, entry);
        };
    return random.oneIn(3)
        ? Twin.format("(%s %s %s)", condition, random.oneOf("AND", "OR"), guardedCondition())
        : condition;
  }

  /** An entry of a list, which shows a NULL that the list's type denies as 0. */
  Twin entryOf(Twin list) {
    return Twin.format("get(%s, %s)", list, random.between(0, 1));
  }

  /**
   * An aggregate that gives {@code array<bigint>}, in the window or with the filter of a clause.
   */
  Twin listAggregate(String clause) {
    String value = column();
    return switch (random.between(0, 6)) {
      case 0, 1 -> SEQUENCE.with(value, "t", clause);
      case 2 ->
          Twin.format("(%s).f", SEQUENCE.with("named_struct('f', " + value + ")", "t", clause));
      case 3 -> SEQUENCE.with(entryOf(list()), "-t", clause);
      case 4 ->
          new Twin(
                  "collect_sequence(%s, t, 2)%s",
                  "reverse(slice(reverse("
                      + SEQUENCE.builtIn().formatted("%s", "t", "%s")
                      + "), 1, 2))")
              .with(value, clause);
      case 5 ->
          new Twin("fill_empty_rows(%s, -1)", "if(size(%1$s) > 0, %1$s, array(-1L))")
              .with(SEQUENCE.with(value, "t", clause));
      default ->
          new Twin(
                  "segment_agg(array(nvl(%1$s, 0), 1L), 'sum')%2$s",
                  "if(sum(1L)%2$s > 0, array(sum(nvl(%1$s, 0))%2$s, sum(1L)%2$s), NULL)")
              .with(value, clause);
    };
  }

  /** Two lists that must line up, joined into one. */
  Twin alignedLists(String clause) {
    String rows = "sort_array(collect_list(named_struct('t', t, 'k', k, 'x', x))" + clause + ")";
    return new Twin(
        "concat(collect_sequence(k, t)%1$s, collect_sequence(x, t)%1$s)".formatted(clause),
        "concat((%1$s).k, (%1$s).x)".formatted(rows));
  }

  /** An aggregate that gives {@code bigint}. It orders by no key that a list's aggregate has. */
  Twin numberAggregate(String clause) {
    String op = random.oneOf("sum", "min", "max");
    return random.oneIn(3)
        ? entryOf(SEQUENCE.with(column(), "t * 2", clause))
        : new Twin("segment_agg(%1$s, '%2$s')%3$s", "%2$s(%1$s)%3$s").with(column(), op, clause);
  }

  Twin distinctAggregate() {
    return random
        .oneOf(
            new Twin(
                "collect_sequence(DISTINCT %1$s, %2$s)",
                "(sort_array(collect_set(named_struct('t', %2$s, 'v', %1$s)))).v"),
            new Twin("array(segment_agg(DISTINCT %1$s, 'sum'))", "array(sum(DISTINCT %1$s))"))
        .with(random.oneOf("x", "x", "5L"), random.oneOf("t", "1"));
  }

  private String column() {
    return random.oneOf("k", "t", "x", "x");
  }
}
