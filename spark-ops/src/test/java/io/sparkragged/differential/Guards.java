package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Generator;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.udf.internal.function.Orderings;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Keeps a term from the rows on which it would fail, by each of SQL's conditionals. */
record Guards(Generator random, Values values, Columns columns) {
  /** Returns the term if it fails on no row, and else a conditional around it. */
  Term safe(Term term) {
    return term.fails() ? conditional(term) : term;
  }

  Term conditional(Term term) {
    DataType type = term.type();
    if (random.oneIn(4)) {
      Term first =
          columns.add(
              type, row -> term.fails(row) || random.oneIn(6) ? values.present(type) : null);
      return first.into(
          "coalesce($, " + term.sql() + ")",
          type,
          row -> (first.get(row) == null ? term : first).get(row));
    }
    Term admits = admitting(term);
    Term other =
        random.oneIn(2)
            ? columns.add(type, row -> values.any(type))
            : columns.id().map("NULL", type, id -> null);
    String template =
        random.oneOf(
            "if($, " + term.sql() + ", " + other.sql() + ")",
            "CASE WHEN $ THEN " + term.sql() + " ELSE " + other.sql() + " END",
            "CASE WHEN $ IS NOT TRUE THEN " + other.sql() + " ELSE " + term.sql() + " END");
    return admits.into(template, type, row -> (admits.isTrue(row) ? term : other).get(row));
  }

  /** Returns a condition that is false where a term fails, and mostly true elsewhere. */
  Term admitting(Term term) {
    Term flag =
        columns.add(
            DataTypes.IntegerType,
            row -> {
              if (term.fails(row)) {
                return 0L;
              }
              return random.oneIn(6) ? random.<Object>oneOf(0L, null) : (Object) 1L;
            });
    return flag.map(
        random.oneOf(
            "($ = 1)",
            "($ + id > id)",
            "($ * 2 BETWEEN 1 AND 2)",
            "(array_size(lengths_tile(id, $)) = 1)"),
        DataTypes.BooleanType,
        value -> value.equals(1L));
  }

  /** Returns a condition on a term that fails on no row, mostly thanks to AND or OR. */
  Term condition(Term term) {
    if (random.oneIn(6)) {
      return comparison(safe(term));
    }
    // Spark likes to compute a repeated part up front.
    Term test = comparison(term);
    for (int more = random.between(0, 2); more > 0; more--) {
      test = random.oneIn(2) ? test.or(term.isNull()) : test.and(comparison(term));
    }
    Term admits = admitting(term);
    return random.oneIn(2) ? admits.and(test) : admits.not().or(test);
  }

  /** Tests a term, mostly against a column that holds its value. It fails where the term does. */
  Term comparison(Term term) {
    if (term.type() instanceof ArrayType && random.oneIn(4)) {
      return term.map(
          "(array_size($) BETWEEN 0 AND 3)",
          DataTypes.BooleanType,
          list -> Lists.list(list).size() <= 3);
    } else if (!Orderings.isOrderable(term.type())) {
      return term.isNull().not();
    }
    Term same =
        columns.add(term.type(), row -> term.fails(row) || random.oneIn(4) ? null : term.get(row));
    return term.into(
        "($ <=> " + same.sql() + ")",
        DataTypes.BooleanType,
        row -> term.get(row) == null || same.get(row) != null);
  }
}
