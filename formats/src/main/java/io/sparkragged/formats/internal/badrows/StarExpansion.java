package io.sparkragged.formats.internal.badrows;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.Star;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStar;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.ParseException;

/** Lets an expression such as {@code hash(*)} run on rows that have further, hidden columns. */
public final class StarExpansion {
  private StarExpansion() {}

  /**
   * Replaces each {@code *} that stands for all columns.
   *
   * @param columns the SQL to put there
   * @throws IllegalArgumentException if one has a form that a list cannot replace
   */
  public static String spellOut(SparkSession spark, String sql, String columns) {
    StringBuilder text = new StringBuilder(sql);
    List<Expression> stars =
        stars(parse(spark, sql))
            .sorted(Comparator.comparing(StarExpansion::start).reversed())
            .toList();
    for (Expression star : stars) {
      int at = sql.offsetByCodePoints(0, start(star));
      if (!(star instanceof UnresolvedStar) || !sql.startsWith("*", at)) {
        throw new IllegalArgumentException("name the columns instead of this form of *");
      }
      text.replace(at, at + 1, columns);
    }
    return text.toString();
  }

  private static Expression parse(SparkSession spark, String sql) {
    try {
      return spark.sessionState().sqlParser().parseExpression(sql);
    } catch (ParseException wrong) {
      throw Scala.<RuntimeException>throwUnchecked(wrong);
    }
  }

  private static Stream<Expression> stars(Expression expression) {
    if (expression instanceof Star) {
      boolean ofStruct = expression instanceof UnresolvedStar star && star.target().isDefined();
      return ofStruct ? Stream.empty() : Stream.of(expression);
    }
    boolean countsRows =
        expression instanceof UnresolvedFunction call
            && call.nameParts().last().equalsIgnoreCase("count")
            && !call.isDistinct();
    return Scala.<Expression>list(expression.children()).stream()
        .filter(child -> !(countsRows && child instanceof Star))
        .flatMap(StarExpansion::stars);
  }

  private static int start(Expression star) {
    return (Integer) star.origin().startIndex().get();
  }
}
