package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Checks.length;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static org.apache.spark.sql.functions.aggregate;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sqrt;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.kernels.Reduction;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * Lists of ids to be pooled. A bag's result is the sum of its ids' vectors, each times a factor,
 * and the backward pass multiplies by the same factors.
 */
public record Bags(
    Checks checks, TypedColumn ids, @Nullable TypedColumn weights, Reduction combiner) {
  public static final String CARRIED = "carried";
  public static final String FACTOR = "factor";

  public static Bags of(
      Checks checks,
      Dataset<Row> rows,
      String idsColumn,
      @Nullable String weightsColumn,
      Reduction combiner) {
    if (!EnumSet.of(Reduction.SUM, Reduction.MEAN, Reduction.SQRT_N).contains(combiner)) {
      throw checks.refusal("the combiner must be sum, mean or sqrt_n, not " + combiner.sqlName());
    }
    return new Bags(
        checks,
        checks.integers(rows, idsColumn, 1, 1),
        weightsColumn == null ? null : checks.numbers(rows, weightsColumn, 1),
        combiner);
  }

  /** The columns that decide a bag's result. */
  public List<TypedColumn> lists() {
    return weights == null ? List.of(ids) : List.of(ids, weights);
  }

  /** Selects what {@link #explode} takes. */
  public Dataset<Row> select(Dataset<Row> rows, Column carried) {
    return weights == null
        ? rows.select(carried, ids.column())
        : rows.select(carried, ids.column(), weights.column());
  }

  /**
   * Gives a row for each id: {@code carried}, {@code index} and {@code factor}. The factor is NULL
   * where the bag's divisor is 0, which makes sums skip the entry even if it is infinite.
   *
   * @param bags a column to carry along with each id, then the {@link #lists}
   */
  public Dataset<Row> explode(Dataset<Row> bags, long height) {
    Dataset<Row> named =
        weights == null
            ? bags.toDF(CARRIED, "ids")
            : bags.toDF(CARRIED, "ids", "weights")
                .withColumn("weights", col("weights").cast(NumberTypes.doubles(weights.type())));
    Column[] entries =
        weights == null
            ? new Column[] {col(CARRIED), col("divisor"), functions.explode(col("ids")), lit(1.0)}
            : new Column[] {
              col(CARRIED),
              col("divisor"),
              inline(checks.zip(ids.name(), col("ids"), weights.name(), col("weights")))
            };
    Column factor =
        when(col("weight").isNull(), checks.failure("the weight of id %s is NULL", col(INDEX)))
            .when(col("divisor").notEqual(0), col("weight").divide(col("divisor")));
    // The divisor has a step of its own: beside the generator it would be computed for each id.
    return named
        .withColumn("divisor", divisor())
        .select(entries)
        .toDF(CARRIED, "divisor", INDEX, "weight")
        .select(
            col(CARRIED),
            checks.index("id", col(INDEX), OptionalLong.of(height)).as(INDEX),
            factor.as(FACTOR));
  }

  private Column divisor() {
    return switch (combiner) {
      case MEAN -> total(weight -> weight);
      case SQRT_N -> sqrt(total(weight -> weight.multiply(weight)));
      default -> lit(1.0);
    };
  }

  private Column total(UnaryOperator<Column> term) {
    return weights == null
        ? length(col("ids"))
        : aggregate(col("weights"), lit(0.0), (sum, weight) -> sum.plus(term.apply(weight)));
  }
}
