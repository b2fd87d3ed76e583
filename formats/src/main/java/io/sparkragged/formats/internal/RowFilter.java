package io.sparkragged.formats.internal;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Like;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.StringPredicate;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.types.StructType;

/** A user's SQL condition on the rows of an input, applied as near to the files as it can be. */
public record RowFilter(String sql) {
  /** Operators that fail on no value. */
  private static final List<Class<?>> HARMLESS =
      List.of(
          Attribute.class,
          GetStructField.class,
          And.class,
          Or.class,
          Not.class,
          BinaryComparison.class,
          In.class,
          IsNull.class,
          IsNotNull.class,
          StringPredicate.class);

  public Dataset<Row> apply(Dataset<Row> rows) {
    return rows.where(expr(sql));
  }

  /**
   * Also keeps the rows that have a {@linkplain FaultColumns fault}, and gives one to those that
   * the condition fails on.
   *
   * @param partitions the columns that even a row with a fault has its true values in
   */
  public Dataset<Row> applyKeepingFaults(Dataset<Row> rows, StructType partitions)
      throws ParseException {
    // A wrong condition must fail as it does without the faults.
    apply(FaultColumns.dropFrom(rows));
    Dataset<Row> kept = rows;
    if (FaultColumns.has(rows, FaultColumns.FAULT)) {
      for (Expression part : partsOn(rows.sparkSession(), partitions)) {
        kept = filter(kept, part);
      }
    } else {
      // Spark cannot push an attempt down to the files, so what needs none goes first.
      boolean isDone = true;
      for (Expression part : parts(rows.sparkSession())) {
        Dataset<Row> filtered = filter(kept, part);
        boolean isHarmless = condition(filtered).filter(RowFilter::cannotFail).isPresent();
        kept = isHarmless ? filtered : kept;
        isDone &= isHarmless;
      }
      if (isDone) {
        return kept;
      }
    }
    String passes = FaultColumns.named("passes");
    return FaultColumns.attempt(FaultColumns.withFault(kept), Map.of(passes, expr(sql)))
        .where(col(FaultColumns.FAULT).isNotNull().or(col(passes)))
        .drop(passes);
  }

  /**
   * Returns the files whose partition values do not rule out that a row passes.
   *
   * @param files a scan of them all, which is not run
   */
  public Set<Path> filesThatMayPass(Dataset<Row> files) throws ParseException {
    Map<Path, Row> values = PartitionValues.of(files);
    Dataset<Row> partitions =
        files
            .sparkSession()
            .createDataFrame(
                values.values().stream().distinct().toList(), PartitionValues.schemaOf(files));
    Set<Row> passing = new HashSet<>(values.values());
    for (Expression part : partsOn(files.sparkSession(), partitions.schema())) {
      passing.retainAll(new HashSet<>(filter(partitions, part).collectAsList()));
    }
    values.values().removeIf(partition -> !passing.contains(partition));
    return values.keySet();
  }

  /** Returns the parts that depend on nothing but these columns. */
  private List<Expression> partsOn(SparkSession spark, StructType columns) throws ParseException {
    Dataset<Row> empty = spark.createDataFrame(List.<Row>of(), columns);
    return parts(spark).stream()
        // The names are checked first, since Spark would take a missing "user" for current_user().
        .filter(part -> !part.exists(node -> namesOtherThan(node, columns)))
        .filter(
            part -> condition(filter(empty, part)).filter(Expression::deterministic).isPresent())
        .toList();
  }

  private static boolean namesOtherThan(Expression node, StructType columns) {
    return node instanceof UnresolvedAttribute column
        && Arrays.stream(columns.fieldNames())
            .noneMatch(column.nameParts().head()::equalsIgnoreCase);
  }

  private List<Expression> parts(SparkSession spark) throws ParseException {
    return conjuncts(spark.sessionState().sqlParser().parseExpression(sql)).toList();
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    if (condition instanceof And and) {
      return Stream.concat(conjuncts(and.left()), conjuncts(and.right()));
    }
    // Spark 4 parses BETWEEN as a call.
    if (condition instanceof UnresolvedFunction call
        && Scala.list(call.nameParts()).equals(List.of("between"))
        && call.arguments().size() == 3) {
      List<Expression> sides = Scala.list(call.arguments());
      return Stream.of(
          new GreaterThanOrEqual(sides.get(0), sides.get(1)),
          new LessThanOrEqual(sides.get(0), sides.get(2)));
    }
    return Stream.of(condition);
  }

  private static Dataset<Row> filter(Dataset<Row> rows, Expression condition) {
    return Rdds.toDataFrame(rows, new Filter(condition, rows.queryExecution().analyzed()));
  }

  private static Optional<Expression> condition(Dataset<Row> filtered) {
    return filtered.queryExecution().analyzed() instanceof Filter filter
        ? Optional.of(filter.condition())
        : Optional.empty();
  }

  private static boolean cannotFail(Expression expression) {
    // What takes nothing from the row fails on all rows or on none.
    if (expression.references().isEmpty() && expression.deterministic()) {
      return true;
    }
    boolean isHarmless =
        expression instanceof Cast cast
            ? Cast.canUpCast(cast.child().dataType(), cast.dataType())
            : HARMLESS.stream().anyMatch(kind -> kind.isInstance(expression))
                || (expression instanceof Like like && like.right().foldable());
    return isHarmless
        && Scala.<Expression>list(expression.children()).stream().allMatch(RowFilter::cannotFail);
  }
}
