package io.sparkragged;

import static io.sparkragged.functions.slices_from_sparse;
import static io.sparkragged.functions.slices_norm;
import static io.sparkragged.functions.slices_to_sparse;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static io.sparkragged.internal.frame.Entries.VALUE;
import static org.apache.spark.sql.functions.arrays_zip;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.nanvl;
import static org.apache.spark.sql.functions.slice;
import static org.apache.spark.sql.functions.sqrt;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.JobDescriptions;
import io.sparkragged.bridge.internal.Queries;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.DenseShape;
import io.sparkragged.internal.frame.Entries;
import io.sparkragged.internal.frame.NumberTypes;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.Reduction;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A tensor that is zero but for some slices along its first axis, held as a DataFrame. The gradient
 * of an embedding table is one.
 *
 * <pre>
 * index  value       with the dense shape [3, 2] stands for
 *     2  [1, 2]      [[5, 6],
 *     0  [5, 6]       [0, 0],
 *     2  [3, 4]       [4, 6]]
 * </pre>
 *
 * <p>Indices may repeat, and repeats add up. A NULL slice adds nothing. Instances are immutable,
 * and all methods but {@link #norm} are lazy. Only {@link #toDense} costs in proportion to the
 * height. Wrong arguments throw {@link IllegalArgumentException}, and bad data fails the query.
 */
public final class IndexedSlices {
  private static final Checks CHECKS = new Checks("IndexedSlices");

  private final Dataset<Row> rows;
  private final DenseShape shape;
  private final boolean coalesced;
  private final @Nullable IndexedSlices forStep;

  IndexedSlices(Dataset<Row> rows, DenseShape shape, boolean coalesced) {
    this(rows, shape, coalesced, null);
  }

  private IndexedSlices(
      Dataset<Row> rows, DenseShape shape, boolean coalesced, @Nullable IndexedSlices forStep) {
    this.rows = rows;
    this.shape = shape;
    this.coalesced = coalesced;
    this.forStep = forStep;
  }

  /**
   * Takes an index and a slice from each row or, if the indices are arrays, a list of each.
   *
   * @param denseShape the height, then the shape of a slice
   */
  public static IndexedSlices of(
      Dataset<Row> rows, String indicesColumn, String valuesColumn, long... denseShape) {
    DenseShape shape = DenseShape.of(CHECKS, denseShape);
    TypedColumn indices = CHECKS.integers(rows, indicesColumn, 0, 1);
    TypedColumn values = CHECKS.numbers(rows, valuesColumn, indices.depth() + shape.sliceRank());
    Dataset<Row> checked =
        Entries.of(CHECKS, rows, indices, values, indices.depth() == 1)
            .select(
                CHECKS.index(INDEX, col(INDEX), OptionalLong.of(shape.height())).as(INDEX),
                shape.checked(CHECKS, col(INDEX), col(VALUE)).as(VALUE));
    return new IndexedSlices(checked, shape, false);
  }

  /**
   * Takes the parts of a SparseTensor: a cell's coordinates and its number from each row, or a list
   * of each. The result is coalesced.
   */
  public static IndexedSlices fromSparse(
      Dataset<Row> rows, String indicesColumn, String valuesColumn, long... denseShape) {
    DenseShape shape = DenseShape.of(CHECKS, denseShape);
    TypedColumn indices = CHECKS.integers(rows, indicesColumn, 1, 2);
    TypedColumn values = CHECKS.numbers(rows, valuesColumn, indices.depth() - 1);
    Dataset<Row> cells = Entries.of(CHECKS, rows, indices, values, indices.depth() == 2);
    // With repeats added first, no list of cells is longer than a slice is large.
    Dataset<Row> parts =
        Entries.reduce(cells, Reduction.SUM)
            .groupBy(slice(col(INDEX), 1, 1))
            .agg(collect_list(struct(INDEX, VALUE)).as("cells"))
            .select(
                slices_from_sparse(col("cells." + INDEX), col("cells." + VALUE), shape.literal()));
    return new IndexedSlices(explode(parts).toDF(INDEX, VALUE), shape, true);
  }

  /** Returns the columns {@code index}, a bigint, and {@code value}, in no particular order. */
  public Dataset<Row> rows() {
    return rows;
  }

  /** Returns the height, then the shape of a slice. */
  public long[] denseShape() {
    return shape.toArray();
  }

  /** Adds up repeats, which leaves one row for each index. */
  public IndexedSlices coalesce() {
    return coalesced
        ? this
        : new IndexedSlices(
            Entries.reduce(rows, Reduction.SUM).where(col(VALUE).isNotNull()), shape, true);
  }

  /** Returns the sum, coalesced. The dense shapes must be equal. */
  public IndexedSlices add(IndexedSlices other) {
    shape.requireEqual(CHECKS, other.shape);
    DataType type = NumberTypes.sum(sliceType(), other.sliceType());
    Dataset<Row> both = shallow().cast(type).rows.union(other.shallow().cast(type).rows);
    return new IndexedSlices(both, shape, false).coalesce();
  }

  /** Multiplies each number by a factor. */
  public IndexedSlices scale(double factor) {
    return withValue(rows, shape.scaled(col(INDEX), col(VALUE), lit(factor)));
  }

  /**
   * Returns the mean of several workers' gradients, given the slices of them all. It is coalesced.
   * A worker that did not touch an index counts as zero there.
   */
  public IndexedSlices average(long workers) {
    if (workers < 1) {
      throw CHECKS.refusal("workers must be at least 1, not " + workers);
    }
    IndexedSlices total = unroundedSums();
    return total
        .withValue(total.rows, shape.map(col(VALUE), number -> number.divide(workers)))
        .cast(NumberTypes.scaled(sliceType()));
  }

  /** Computes the L2 norm of the whole tensor, after repeats are added up. */
  public double norm() {
    return JobDescriptions.during(
        rows.sparkSession(),
        "IndexedSlices.norm",
        () -> unroundedSums().normRow().first().getDouble(0));
  }

  /**
   * Returns the tensor coalesced and, if its {@link #norm} is above {@code maxNorm}, scaled down.
   */
  public IndexedSlices clipByNorm(double maxNorm) {
    CHECKS.requireFiniteAndNotNegative("maxNorm", maxNorm);
    IndexedSlices total = shallow().unroundedSums();
    Column factor = when(col("norm").leq(maxNorm), 1.0).otherwise(lit(maxNorm).divide(col("norm")));
    Dataset<Row> normed = total.rows.crossJoin(broadcast(total.normRow()));
    Function<Column, IndexedSlices> scaled =
        by ->
            total
                .withValue(normed, shape.scaled(col(INDEX), col(VALUE), by))
                .cast(NumberTypes.scaled(sliceType()));
    return new IndexedSlices(
        scaled.apply(factor).rows, shape, true, scaled.apply(nanvl(factor, lit(1.0))));
  }

  /** Returns {@code index} and {@code value} for every index below the height, zeros included. */
  public Dataset<Row> toDense() {
    IndexedSlices total = coalesce();
    Dataset<Row> all = rows.sparkSession().range(shape.height()).toDF(INDEX);
    return Entries.withValue(
        all.join(total.rows, INDEX, "left"),
        when(col(VALUE).isNull(), shape.zeros(total.sliceType())).otherwise(col(VALUE)));
  }

  /** Returns a row for each cell that is not zero: its {@code indices} and its {@code value}. */
  public Dataset<Row> toSparse() {
    return explode(coalesce().rows.select(slices_to_sparse(shape.inRow(col(INDEX), col(VALUE)))))
        .toDF("indices", VALUE);
  }

  /**
   * The same tensor if it holds no NaN. Clipping spreads a NaN to every slice, so a step takes a
   * copy in which it has not, and can name the index that is to blame.
   */
  IndexedSlices forStep() {
    return forStep == null ? this : forStep;
  }

  DenseShape shape() {
    return shape;
  }

  IndexedSlices cast(DataType sliceType) {
    return withValue(rows, col(VALUE).cast(sliceType));
  }

  /** Keeps the plan from doubling with each call that reads it twice. */
  private IndexedSlices shallow() {
    return new IndexedSlices(Queries.shallow(rows), shape, coalesced);
  }

  /** Coalesces in double, so that floats which are computed from the sums are rounded once. */
  private IndexedSlices unroundedSums() {
    return cast(NumberTypes.doubles(sliceType())).coalesce();
  }

  private DataType sliceType() {
    return Entries.valueType(rows);
  }

  private IndexedSlices withValue(Dataset<Row> source, Column value) {
    return new IndexedSlices(Entries.withValue(source, value), shape, coalesced);
  }

  private Dataset<Row> normRow() {
    return rows.select(slices_norm(shape.inRow(col(INDEX), col(VALUE))).as("norm"))
        .agg(totalNorm(col("norm")).as("norm"));
  }

  /** Where squares overflow or vanish, the norms are scaled by a power of two first. */
  private static Column totalNorm(Column norms) {
    Column plain = totalNorm(norms, 1);
    return when(plain.isNull(), 0.0)
        .when(plain.equalTo(Double.POSITIVE_INFINITY), totalNorm(norms, 0x1p-600))
        .when(plain.lt(0x1p-450), totalNorm(norms, 0x1p600))
        .otherwise(plain);
  }

  private static Column totalNorm(Column norms, double scale) {
    Column scaled = norms.multiply(scale);
    return sqrt(sum(scaled.multiply(scaled))).divide(scale);
  }

  /** Makes a row of each index and value of the only column, a struct. */
  private static Dataset<Row> explode(Dataset<Row> structs) {
    return structs
        .toDF("parts")
        .select(inline(arrays_zip(col("parts.indices"), col("parts.values"))));
  }
}
