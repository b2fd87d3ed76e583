package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Checks.length;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static org.apache.spark.sql.functions.aggregate;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode_outer;
import static org.apache.spark.sql.functions.filter;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.inline_outer;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sqrt;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.zip_with;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.table.Skipping;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Lists of ids to be pooled. A bag's result is the sum of its ids' vectors, each times a factor,
 * and the backward pass multiplies by the same factors.
 */
public record Bags(
    Checks checks,
    TypedColumn ids,
    @Nullable TypedColumn weights,
    Reduction combiner,
    Skipping skipping) {
  public static final String CARRIED = "carried";
  public static final String FACTOR = "factor";

  private static final String PRESENT = "present";
  private static final DataType PAIRS =
      DataTypes.createArrayType(
          Types.struct(List.of("id", "weight"), DataTypes.LongType, DataTypes.DoubleType));

  /** Adds a list that tells for each id whether a table has it. */
  public interface Presence {
    Dataset<Row> add(Dataset<Row> rows, TypedColumn ids, String output);
  }

  public static Bags of(
      Checks checks,
      Dataset<Row> rows,
      String idsColumn,
      @Nullable String weightsColumn,
      Reduction combiner,
      Skipping skipping) {
    if (!EnumSet.of(Reduction.SUM, Reduction.MEAN, Reduction.SQRT_N).contains(combiner)) {
      throw checks.refusal("the combiner must be sum, mean or sqrt_n, not " + combiner.sqlName());
    }
    return new Bags(
        checks,
        checks.integers(rows, idsColumn, 1, 1),
        weightsColumn == null ? null : checks.weights(rows, weightsColumn),
        combiner,
        skipping);
  }

  /** False for an id that is skipped whatever rows the table has. NULL goes on to its error. */
  public static Column isAsked(Column id, Skipping skipping, long height) {
    Column asked = skipping.missing() ? id.geq(0L).and(id.lt(height)) : lit(true);
    Long paddingId = skipping.paddingId();
    return id.isNull().or(paddingId == null ? asked : asked.and(id.notEqual(paddingId)));
  }

  /** Tells whether the weights are booleans, of which false skips its id. */
  boolean isMasked() {
    return weights != null && NumberTypes.holdsBooleans(weights.type());
  }

  /** The columns that decide a bag's result. */
  List<Column> lists() {
    return weights == null ? List.of(ids.column()) : List.of(ids.column(), weights.column());
  }

  /** Selects what {@link #explode} takes, with a column to carry along with each id. */
  public Dataset<Row> select(Dataset<Row> rows, Column carried) {
    return named(
        rows.select(Stream.concat(Stream.of(carried), lists().stream()).toArray(Column[]::new)));
  }

  /** Does so from a column to carry and the {@link #lists}. */
  Dataset<Row> named(Dataset<Row> bags) {
    return weights == null
        ? bags.toDF(CARRIED, "ids")
        : bags.toDF(CARRIED, "ids", "weights")
            .withColumn("weights", col("weights").cast(NumberTypes.doubles(weights.type())));
  }

  /** Marks the ids that a table lacks, so that {@link #explode} skips them too. */
  public Dataset<Row> marked(Dataset<Row> bags, Presence presence) {
    return presence.add(bags, new TypedColumn("ids", ids.type()), PRESENT);
  }

  /**
   * Gives a row for each id that is not skipped: {@code carried}, {@code index} and {@code factor}.
   * The factor is NULL where the bag's divisor is 0, which makes sums skip the entry even if it is
   * infinite.
   */
  public Dataset<Row> explode(Dataset<Row> bags, long height) {
    return entries(bags, height, false);
  }

  /** Like {@link #explode}, but a bag whose ids are all skipped has one row, with a NULL index. */
  Dataset<Row> explodeOuter(Dataset<Row> bags, long height) {
    return entries(bags, height, skipsAny());
  }

  private boolean skipsAny() {
    return skipping.skipsAny() || isMasked();
  }

  private Dataset<Row> entries(Dataset<Row> bags, long height, boolean outer) {
    Column generator;
    if (weights == null) {
      generator = outer ? explode_outer(col("ids")) : functions.explode(col("ids"));
    } else {
      generator = outer ? inline_outer(pairs()) : inline(pairs());
    }
    // The divisor has a step of its own: beside the generator it would be computed for each id.
    Dataset<Row> exploded =
        (skipsAny() ? withoutSkipped(bags, height) : bags)
            .withColumn("divisor", divisor())
            .withColumn("has_ids", length(col("ids")).gt(0))
            .select(col(CARRIED), col("divisor"), col("has_ids"), generator);
    Column id =
        when(
                col("weight").isNull().and(col(INDEX).isNotNull()),
                checks.failure("the weight of id %s is NULL", col(INDEX)))
            .otherwise(col(INDEX));
    Column index = checks.index("id", id, OptionalLong.of(height));
    Column factor = when(col("divisor").notEqual(0), col("weight").divide(col("divisor")));
    return (weights == null ? exploded.withColumn("weight", lit(1.0)) : exploded)
        .toDF(CARRIED, "divisor", "has_ids", INDEX, "weight")
        .select(
            col(CARRIED),
            (outer ? when(col("has_ids"), index) : index).as(INDEX),
            factor.as(FACTOR));
  }

  private Dataset<Row> withoutSkipped(Dataset<Row> bags, long height) {
    Column pairs = pairs().cast(PAIRS);
    Column kept =
        TypedColumn.find(bags, PRESENT).isPresent()
            ? zip_with(pairs, col(PRESENT), (pair, present) -> ifKept(pair, present, height))
            : transform(pairs, pair -> ifKept(pair, lit(true), height));
    return bags.select(col(CARRIED), filter(kept, pair -> pair.isNotNull()).as("pairs"))
        .select(col(CARRIED), col("pairs.id").as("ids"), col("pairs.weight").as("weights"));
  }

  /** A pair that holds a NULL is kept for its error, wherever it stands. */
  private Column ifKept(Column pair, Column present, long height) {
    Column id = pair.getField("id");
    Column weight = pair.getField("weight");
    Column counts = isMasked() ? present.and(weight.notEqual(0)) : present;
    return when(
        id.isNull().or(weight.isNull()).or(counts.and(isAsked(id, skipping, height))), pair);
  }

  private Column pairs() {
    return weights == null
        ? transform(col("ids"), id -> struct(id.as("id"), lit(1.0).as("weight")))
        : checks.zip(ids.name(), col("ids"), weights.name(), col("weights"));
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
