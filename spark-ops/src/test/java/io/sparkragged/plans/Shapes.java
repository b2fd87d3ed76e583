package io.sparkragged.plans;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.reverse;
import static org.apache.spark.sql.functions.sort_array;
import static org.apache.spark.sql.functions.struct;

import io.sparkragged.kernels.testing.Generator;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Random plans around random calls. */
final class Shapes {
  enum Step {
    PROJECTION,
    EXPLODE,
    JOIN,
    GUARDED_JOIN,
    JOIN_OF_FRAMES,
    CHAIN,
    SET_OPERATION,
    GROUPING,
    GROUPING_OF_ALL,
    GROUPING_SETS,
    DISTINCTS,
    PIVOT,
    SCALAR_SUBQUERY,
    LATERAL_SUBQUERY,
    PREDICATE_SUBQUERY,
    WINDOW,
    REUSE
  }

  private final SparkSession spark;
  private final Generator random;
  private final Calls calls;

  Shapes(SparkSession spark, Generator random) {
    this.spark = spark;
    this.random = random;
    calls = new Calls(random);
  }

  /** Makes the tables that the plans start from. Only the file has NULLs, or a type that may. */
  static void createTables(SparkSession spark, String folder) {
    String numbers = "SELECT id & 3 AS k, id & 6 AS t, (id * 7) & 15 AS x FROM range(%d, %d, 1, 2)";
    spark.sql(numbers.formatted(0, 10)).createOrReplaceTempView("numbers");
    for (int part = 0; part < 2; part++) {
      spark
          .sql(numbers.formatted(part * 7, part * 7 + 7))
          .repartition(3, col("k"))
          .cache()
          .createOrReplaceTempView("cached" + part);
    }
    spark
        .sql(
            """
            SELECT nullif(id % 6, 3) AS k, nullif(id % 4, 1) AS t, nullif(id * 5 % 7, 0) AS x,
              if(id = 4, NULL, slice(array(id, NULL, 2), 1, int(id % 4))) AS a, id % 2 AS part
            FROM range(0, 12, 1, 1)""")
        .write()
        .partitionBy("part")
        .parquet(folder);
    spark.read().parquet(folder).createOrReplaceTempView("file");
  }

  /** Returns a plan with at most {@code depth} steps below the given one. */
  Relation plan(Step step, int depth) {
    Relation l = input(depth);
    return switch (step) {
      case PROJECTION -> projection(l);
      case EXPLODE ->
          sql(
              Twin.format(
                  "SELECT k, t, e, a FROM l LATERAL VIEW %s explode(%s) AS e",
                  random.oneOf("", "OUTER"), calls.list()),
              l);
      case JOIN -> join(plainKeys(), l, input(depth));
      case GUARDED_JOIN -> join(guardedKeys(), l, input(depth));
      case CHAIN -> chain(l);
      case JOIN_OF_FRAMES -> joinOfFrames(l, input(depth));
      case SET_OPERATION ->
          sql(
              Twin.format(
                  "SELECT k, t, x, %s FROM l %s SELECT k, t, x, %s FROM r",
                  calls.list(),
                  random.oneOf("UNION ALL", "UNION", "EXCEPT", "EXCEPT ALL", "INTERSECT"),
                  calls.list()),
              l,
              input(depth));
      case GROUPING -> grouping("k", "GROUP BY k", l);
      case GROUPING_OF_ALL -> grouping("1L", "", l);
      case GROUPING_SETS -> groupingSets(l);
      case DISTINCTS -> distincts(l);
      case PIVOT -> pivot(l);
      case SCALAR_SUBQUERY, LATERAL_SUBQUERY, PREDICATE_SUBQUERY -> subquery(step, l, input(depth));
      case WINDOW -> window(l);
      case REUSE ->
          sql(
              Twin.of("SELECT p.k, p.t, q.x, concat(p.a, q.a) FROM l p JOIN l q ON p.k = q.k"),
              grouping("k", "GROUP BY k", l));
    };
  }

  private Relation input(int depth) {
    if (depth > 0 && !random.oneIn(3)) {
      return plan(random.oneOf(Step.values()), depth - 1);
    }
    String rows =
        switch (random.between(0, 9)) {
          case 0, 1, 2 -> "SELECT k, t, x, a FROM file";
          case 3, 4 -> "SELECT *, array(x) FROM numbers";
          case 5, 6 -> "SELECT *, array(t, x) FROM (TABLE cached0 UNION ALL TABLE cached1)";
          case 7 -> "SELECT *, array(k) FROM " + random.oneOf("cached0", "numbers WHERE k = 1");
          default ->
              random.oneOf(
                  "SELECT k, t, x, a FROM file WHERE false",
                  "SELECT k, t, x, a FROM file WHERE part = 7",
                  "SELECT k, t, x, a FROM file WHERE hash(x) = 1",
                  "SELECT id, id, id, array(id) FROM range(0)");
        };
    return sql(Twin.of(rows));
  }

  private Relation projection(Relation l) {
    return sql(
        Twin.format(
            "SELECT k, t, %s, %s FROM l WHERE %s",
            calls.entryOf(calls.list()),
            calls.list(),
            random.oneOf(
                Twin.of("true"),
                calls.guardedCondition(),
                Twin.format("%s > 0 OR k = 2", calls.entryOf(calls.list())))),
        l);
  }

  /**
   * Steps that each read the list before them, more of them than are worth copying into a filter.
   */
  private Relation chain(Relation l) {
    Twin rows = Twin.of("l");
    for (int step = random.between(2, 5); step > 0; step--) {
      Twin list =
          new Twin(
              "truncate_sequence(reverse_sequence(reverse_sequence(a, 0), greatest(size(a), 0)), 9)",
              "slice(reverse(a), 1, 9)");
      rows =
          Twin.format(
              "(SELECT k, t, x, %s AS a FROM %s WHERE %s)",
              list,
              rows,
              random.oneIn(2) ? "true" : Twin.format("%s OR k = 1", calls.guardedCondition()));
    }
    return sql(
        Twin.format(
            "SELECT * FROM %s WHERE size(a) > 1 AND %s IS NOT NULL", rows, calls.strictEntry(1)),
        l);
  }

  private Twin plainKeys() {
    return random.oneOf(
        Twin.of("k = j"),
        Twin.format("%s = j", calls.entryOf(calls.list())),
        Twin.format("k <=> j AND %s < y", calls.entryOf(calls.list())));
  }

  /** Most of these guard a key by a condition that reads the other side. */
  private Twin guardedKeys() {
    String guard = "y > 0 AND nvl(size(a), 0) > sign(y)";
    Twin key = calls.strictEntry(1);
    return random.oneOf(
        Twin.format("%s AND %s %s j", guard, key, random.oneOf("=", "<=>")),
        Twin.format("%s AND j = %s AND t < y", guard, key),
        Twin.format("k = j AND %s AND %s = y & 6", guard, key),
        Twin.format(
            "(nvl(%1$s, false) AND %2$s = j AND t > 2) OR (nvl(%1$s, false) AND %2$s = j AND x < 5)",
            guard, key),
        Twin.format("size(a) > 1 AND %s = j", key),
        new Twin(
            "k = j AND y = 1 AND y = x AND ragged_gather(array(5, 6), array(x))[0] > 0",
            "k = j AND y = 1 AND y = x"),
        Twin.format("k = j AND %s", calls.guardedCondition()));
  }

  private Relation join(Twin condition, Relation l, Relation r) {
    String type = random.oneOf("INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI", "WHERE");
    return sql(
        Twin.format(
            "SELECT /*+ %s(o) */ k, t, %s, %s FROM l %s JOIN (SELECT k AS j, x AS y FROM r) o %s %s",
            random.oneOf("BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"),
            type.startsWith("LEFT ") ? "x" : "y",
            calls.list(),
            type.equals("WHERE") ? "" : type,
            type.equals("WHERE") ? type : "ON",
            condition),
        l,
        r);
  }

  /** A DataFrame's own columns keep the types that they had before the join. */
  private Relation joinOfFrames(Relation l, Relation r) {
    String type = random.oneOf("left", "right", "full");
    boolean aggregates = random.oneIn(2);
    return new Relation(
        "%s join of frames%s\n  %s\n  %s"
            .formatted(type, aggregates ? ", grouped" : "", l.text(), r.text()),
        usesLibrary -> {
          Dataset<Row> left = l.frame().apply(usesLibrary).selectExpr("k", "nvl(t, 0) AS t");
          Dataset<Row> right = r.frame().apply(usesLibrary).selectExpr("x AS j", "nvl(t, 9) AS y");
          Dataset<Row> joined = left.join(right, expr("k = j"), type);
          // Spark's own access to a field has the same trap, so the twin names the columns anew.
          Column t = usesLibrary ? left.col("t") : col("t");
          Column y = usesLibrary ? right.col("y") : col("y");
          Column value = struct(y);
          Column pair = array(t, y);
          if (!aggregates) {
            Column list =
                usesLibrary ? call_function("reverse_sequence", pair, lit(2)) : reverse(pair);
            return joined
                .select(col("k"), list.as("a"))
                .selectExpr("k", "get(a, 0) AS t", "get(a, 1) AS x", "a");
          }
          Column list =
              usesLibrary
                  ? call_function("collect_sequence", value, t)
                  : sort_array(collect_list(struct(t, value.as("v")))).getField("v");
          return joined
              .groupBy("k")
              .agg(list.as("list"))
              .selectExpr("k", "k AS t", "get(list.y, 0) AS x", "list.y AS a");
        });
  }

  private Relation grouping(String key, String clause, Relation l) {
    String filter = random.oneOf("", "", " FILTER (WHERE x > 3)", " FILTER (WHERE k > 9)");
    return sql(
        Twin.format(
            "SELECT %s, %s, %s, %s FROM l %s",
            key,
            random.oneOf("2L", "2L", "count(*)"),
            calls.numberAggregate(random.oneIn(2) ? filter : ""),
            random.oneIn(4) ? calls.alignedLists(filter) : calls.listAggregate(filter),
            clause),
        l);
  }

  private Relation groupingSets(Relation l) {
    Twin ofKeys =
        new Twin("get(reverse_sequence(array(k, t), 2), 0)", "get(reverse(array(k, t)), 0)");
    return sql(
        Twin.format(
            "SELECT k, %s, %s, %s FROM l GROUP BY %s",
            ofKeys,
            calls.numberAggregate(""),
            calls.listAggregate(""),
            random.oneOf("ROLLUP (k, t)", "CUBE (k, t)", "GROUPING SETS ((k), (t), ())")),
        l);
  }

  private Relation distincts(Relation l) {
    boolean hasKey = random.oneIn(3);
    return sql(
        Twin.format(
            "SELECT %s, count(DISTINCT t), %s, %s FROM l %s",
            hasKey ? "k" : "count(DISTINCT k)",
            calls.numberAggregate(""),
            random.oneIn(3) ? calls.distinctAggregate() : calls.listAggregate(""),
            hasKey ? "GROUP BY k" : ""),
        l);
  }

  /** Spark has one way to pivot numbers, and another for all other types. */
  private Relation pivot(Relation l) {
    boolean hasList = !random.oneIn(4);
    Twin second =
        !hasList
            ? Twin.of("max(t)")
            : random.oneIn(3) ? calls.alignedLists("") : calls.listAggregate("");
    return sql(
        Twin.format(
            "SELECT g, p_n, q_n, %s FROM (SELECT k AS g, x & 3 AS side, * FROM l)"
                + " PIVOT (%s AS n, %s AS m, min(hash(k, t, x, a)) AS h FOR side IN (0 AS p, 1 AS q))",
            hasList ? "concat(p_m, array(-9L), q_m)" : "array(p_m, q_m)",
            calls.numberAggregate(""),
            second),
        l);
  }

  private Relation subquery(Step step, Relation l, Relation r) {
    String outer = "(SELECT k AS j, t AS u FROM l)";
    Object match =
        random.oneOf(
            "k = j",
            "k = j + 2",
            "k = j AND x > 5",
            "k > 1",
            Twin.format("k = j AND %s", calls.guardedCondition()));
    Twin number = calls.numberAggregate("");
    Twin list = calls.listAggregate("");
    Twin query =
        switch (step) {
          case SCALAR_SUBQUERY ->
              Twin.format(
                  "SELECT j, u, (SELECT %1$s FROM r WHERE %3$s), (SELECT %2$s FROM r WHERE %3$s) FROM %4$s",
                  number, list, match, outer);
          case LATERAL_SUBQUERY ->
              Twin.format(
                  "SELECT j, u, n, m FROM %s %s LATERAL (SELECT %s AS n, %s AS m FROM r WHERE %s)",
                  outer, random.oneOf(",", "LEFT JOIN"), number, list, match);
          default ->
              Twin.format(
                  "SELECT j, u, u, array(j) FROM %s WHERE %s (SELECT %s FROM r WHERE %s)",
                  outer,
                  random.oneOf("u IN", "u NOT IN", "EXISTS", "NOT EXISTS"),
                  calls.entryOf(calls.list()),
                  match);
        };
    return sql(query, l, r);
  }

  /** No frame ends between rows that differ and tie, which any order would be right for. */
  private Relation window(Relation l) {
    List<String> windows =
        List.of(
            " OVER ()",
            " OVER (PARTITION BY k)",
            " OVER (PARTITION BY k ORDER BY t)",
            " OVER (ORDER BY t RANGE BETWEEN 3 PRECEDING AND 1 PRECEDING)",
            " OVER (PARTITION BY k & 1 ORDER BY t RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)");
    String window = windows.get(random.between(0, windows.size() - 1));
    return sql(
        Twin.format(
            "SELECT k, t, %s, %s FROM l",
            calls.numberAggregate(window),
            random.oneIn(3) ? calls.alignedLists(window) : calls.listAggregate(window)),
        l);
  }

  private Relation sql(Twin query, Relation... inputs) {
    return Relation.of(spark, query, inputs);
  }
}
