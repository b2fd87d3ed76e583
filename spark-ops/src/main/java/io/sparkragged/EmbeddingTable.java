package io.sparkragged;

import static io.sparkragged.internal.frame.Bags.CARRIED;
import static io.sparkragged.internal.frame.Bags.FACTOR;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static io.sparkragged.internal.frame.Entries.VALUE;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sqrt;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.zip_with;

import io.sparkragged.bridge.internal.JobDescriptions;
import io.sparkragged.bridge.internal.Queries;
import io.sparkragged.internal.frame.Bags;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.DenseShape;
import io.sparkragged.internal.frame.Entries;
import io.sparkragged.internal.frame.JoinedTable;
import io.sparkragged.internal.frame.NumberTypes;
import io.sparkragged.internal.frame.SmallTable;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.internal.frame.Vectors;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.table.Skipping;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * An embedding table that is a DataFrame, with one id and its vector in each row.
 *
 * <p>The first {@link #lookup} or {@link #bag} reads a small table and broadcasts it, and a large
 * one is joined. An id that is asked for must be in the table exactly once, unless {@link
 * #withPaddingId} or {@link #skippingMissing} leaves it out. Instances are immutable. {@link #sgd}
 * and {@link #adagrad} compute and checkpoint the next table, and all else is lazy. Wrong arguments
 * throw {@link IllegalArgumentException}, and bad data fails the query. So does a step that would
 * put NaN or an infinity into the table.
 */
public final class EmbeddingTable {
  private static final Checks CHECKS = new Checks("EmbeddingTable");

  private final Vectors table;
  private final SmallTable small;
  private final JoinedTable joined;
  private final Skipping skipping;

  private EmbeddingTable(Vectors table, Skipping skipping) {
    this(table, new SmallTable(table), skipping);
  }

  private EmbeddingTable(Vectors table, SmallTable small, Skipping skipping) {
    this.table = table;
    this.small = small;
    this.skipping = skipping;
    joined = new JoinedTable(table);
  }

  /**
   * Wraps a table, whose vectors are arrays or ML vectors. Its other columns are carried through
   * the updates.
   *
   * @param height a bound above all ids; it costs nothing, and not every id below it needs a row
   * @param width the length of each vector
   */
  public static EmbeddingTable of(
      Dataset<Row> rows, String idColumn, String vectorColumn, long height, int width) {
    return new EmbeddingTable(
        new Vectors(
            CHECKS,
            rows,
            CHECKS.integers(rows, idColumn, 0, 0),
            CHECKS.numbers(rows, vectorColumn, 1),
            DenseShape.of(CHECKS, height, width)),
        Skipping.NOTHING);
  }

  /** Returns the table. */
  public Dataset<Row> rows() {
    return table.rows();
  }

  /**
   * Returns this table with an id that stands for nothing. It gives zeros in a lookup, is skipped
   * in a bag and not counted in its mean, and gets no gradient. It need not be an id of the table,
   * and may be negative. The tables that steps make from the result keep this.
   */
  public EmbeddingTable withPaddingId(long paddingId) {
    return new EmbeddingTable(table, small, new Skipping(paddingId, skipping.missing()));
  }

  /**
   * Returns this table, treating every id that it lacks as {@linkplain #withPaddingId padding},
   * also one outside {@code [0, height)}.
   */
  public EmbeddingTable skippingMissing() {
    return new EmbeddingTable(table, small, new Skipping(skipping.paddingId(), true));
  }

  /**
   * Adds a column with a vector in the place of each id, which may stand alone or in lists of any
   * depth. An empty list stays empty. A NULL list or a single NULL id stays NULL.
   */
  public Dataset<Row> lookup(Dataset<Row> rows, String idsColumn, String outputColumn) {
    TypedColumn ids = CHECKS.integers(rows, idsColumn);
    CHECKS.requireNew(rows, outputColumn);
    return small.fits()
        ? small.lookup(rows, ids, skipping, outputColumn)
        : joined.lookup(rows, ids, skipping, outputColumn);
  }

  /**
   * Returns the table's gradient, coalesced, from the gradient of each row's {@link #lookup}. A
   * NULL gradient adds nothing. The table is read only to skip missing ids.
   */
  public IndexedSlices lookupGradient(Dataset<Row> rows, String idsColumn, String gradientColumn) {
    TypedColumn ids = CHECKS.integers(rows, idsColumn);
    TypedColumn gradient = CHECKS.numbers(rows, gradientColumn, ids.depth() + 1);
    DenseShape shape = table.shape();
    Dataset<Row> entries =
        rows.select(ids.column(), gradient.column().cast(NumberTypes.scaled(gradient.type())))
            .toDF(INDEX, VALUE);
    for (int level = 0; level < ids.depth(); level++) {
      Column pairs = CHECKS.zip(ids.name(), col(INDEX), gradient.name(), col(VALUE));
      entries = entries.select(inline(when(col(VALUE).isNotNull(), pairs))).toDF(INDEX, VALUE);
    }
    Column asked = Bags.isAsked(col(INDEX), skipping, shape.height());
    Column kept = ids.depth() == 0 ? col(INDEX).isNotNull().and(asked) : asked;
    Column index = CHECKS.index("id", col(INDEX), OptionalLong.of(shape.height()));
    // A later join can infer a filter on the index, which Spark may run before this one.
    Dataset<Row> checked =
        entries
            .where(kept)
            .select(
                when(kept, index).otherwise(0L).as(INDEX),
                shape.checked(CHECKS, col(INDEX), col(VALUE)).as(VALUE));
    Dataset<Row> sums = new IndexedSlices(checked, shape, false).coalesce().rows();
    return new IndexedSlices(
        skipping.missing() ? sums.join(table.ids(), col(INDEX).equalTo(col("id")), "semi") : sums,
        shape,
        true);
  }

  /** As {@link #bag(Dataset, String, String, Reduction, String)}, with weights of 1. */
  public Dataset<Row> bag(
      Dataset<Row> rows, String idsColumn, Reduction combiner, String outputColumn) {
    return bag(rows, idsColumn, null, combiner, outputColumn);
  }

  /**
   * Adds a column with the weighted sum of the vectors of each row's ids. {@code MEAN} divides it
   * by the sum of the weights, and {@code SQRT_N} by the root of the sum of their squares. An empty
   * or NULL bag gives zeros, and so does a divisor of 0. Weights may be booleans, of which false
   * skips its id as padding.
   */
  public Dataset<Row> bag(
      Dataset<Row> rows,
      String idsColumn,
      @Nullable String weightsColumn,
      Reduction combiner,
      String outputColumn) {
    List<String> weights = weightsColumn == null ? null : List.of(weightsColumn);
    return bag(rows, List.of(idsColumn), weights, combiner, List.of(outputColumn));
  }

  /** As {@link #bag(Dataset, List, List, Reduction, List)}, with weights of 1. */
  public Dataset<Row> bag(
      Dataset<Row> rows, List<String> idsColumns, Reduction combiner, List<String> outputColumns) {
    return bag(rows, idsColumns, null, combiner, outputColumns);
  }

  /** Adds a bag for each column of ids. The lists of names must be equally long. */
  public Dataset<Row> bag(
      Dataset<Row> rows,
      List<String> idsColumns,
      @Nullable List<String> weightsColumns,
      Reduction combiner,
      List<String> outputColumns) {
    if (outputColumns.size() != idsColumns.size()
        || (weightsColumns != null && weightsColumns.size() != idsColumns.size())) {
      throw CHECKS.refusal(
          "give one output, and weights for all or none, for each of the columns " + idsColumns);
    }
    List<Bags> all = new ArrayList<>();
    Set<String> outputs = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 0; i < idsColumns.size(); i++) {
      String weights = weightsColumns == null ? null : weightsColumns.get(i);
      all.add(Bags.of(CHECKS, rows, idsColumns.get(i), weights, combiner, skipping));
      CHECKS.requireNew(rows, outputColumns.get(i));
      if (!outputs.add(outputColumns.get(i))) {
        throw CHECKS.refusal("two outputs are named '" + outputColumns.get(i) + "'");
      }
    }
    Dataset<Row> source = small.fits() ? rows : Queries.shallow(rows);
    Dataset<Row> result = source;
    for (int i = 0; i < all.size(); i++) {
      result =
          small.fits()
              ? small.bag(result, all.get(i), outputColumns.get(i))
              : joined.bag(source, all.get(i), result, outputColumns.get(i));
    }
    return result;
  }

  /** As {@link #bagGradient(Dataset, String, String, Reduction, String)}, with weights of 1. */
  public IndexedSlices bagGradient(
      Dataset<Row> rows, String idsColumn, Reduction combiner, String gradientColumn) {
    return bagGradient(rows, idsColumn, null, combiner, gradientColumn);
  }

  /**
   * Returns the table's gradient, coalesced, from the gradient of each row's {@link #bag}. A NULL
   * gradient adds nothing. The table is read only to skip missing ids.
   */
  public IndexedSlices bagGradient(
      Dataset<Row> rows,
      String idsColumn,
      @Nullable String weightsColumn,
      Reduction combiner,
      String gradientColumn) {
    Bags bags = Bags.of(CHECKS, rows, idsColumn, weightsColumn, combiner, skipping);
    TypedColumn gradient = CHECKS.numbers(rows, gradientColumn, 1);
    DenseShape shape = table.shape();
    DataType type = NumberTypes.scaled(gradient.type());
    boolean scales = weightsColumn != null || combiner != Reduction.SUM;
    Column carried = gradient.column().cast(scales ? NumberTypes.doubles(type) : type);
    Column slice = shape.checked(CHECKS, col(INDEX), col(CARRIED));
    Dataset<Row> selected = bags.select(rows, carried);
    if (skipping.missing()) {
      selected = bags.marked(selected, small.fits() ? small::contains : joined::contains);
    }
    Dataset<Row> entries =
        Entries.withValue(
            bags.explode(selected, shape.height()),
            scales ? shape.scaled(col(INDEX), slice, col(FACTOR)) : slice);
    return new IndexedSlices(entries, shape, false).coalesce().cast(type);
  }

  /** Returns the table after {@code vector -= learningRate * gradient}. */
  public EmbeddingTable sgd(IndexedSlices gradient, double learningRate) {
    return step("sgd", table, gradient, learningRate, col(VALUE), Map.of());
  }

  /**
   * Returns the table after a step of Adagrad, with repeats in the gradient added up first.
   *
   * <pre>
   * accumulator += gradient * gradient
   * vector -= learningRate * gradient / (sqrt(accumulator) + epsilon)
   * </pre>
   *
   * @param accumulatorColumn the table's column for the accumulator, which is added if it is absent
   * @param initialAccumulator what a NULL accumulator stands for; untouched rows keep their NULL
   */
  public EmbeddingTable adagrad(
      IndexedSlices gradient,
      double learningRate,
      String accumulatorColumn,
      double initialAccumulator,
      double epsilon) {
    CHECKS.requireFiniteAndNotNegative("initialAccumulator", initialAccumulator);
    CHECKS.requireFiniteAndNotNegative("epsilon", epsilon);
    Dataset<Row> rows =
        TypedColumn.find(rows(), accumulatorColumn).isPresent()
            ? rows()
            : rows().withColumn(accumulatorColumn, lit(null).cast(table.type()));
    String name = CHECKS.numbers(rows, accumulatorColumn, 1).name();
    if (name.equals(table.vector().name())) {
      throw CHECKS.refusal("the column '" + name + "' cannot hold both vector and accumulator");
    }
    Vectors extended = table.withRows(rows);
    Column before =
        when(extended.field(name).isNull(), extended.filledWith(initialAccumulator))
            .otherwise(extended.doubles(name));
    Column after = zip_with(before, col(VALUE), (sum, slope) -> sum.plus(slope.multiply(slope)));
    Column direction =
        zip_with(
            col(VALUE),
            after,
            (slope, sum) ->
                when(sum.equalTo(0).and(lit(epsilon == 0)), 0.0)
                    .otherwise(slope.divide(sqrt(sum).plus(epsilon))));
    return step("adagrad", extended, gradient, learningRate, direction, Map.of(name, after));
  }

  /** Moves the touched vectors against a direction, made from the gradient's {@code value}. */
  private EmbeddingTable step(
      String optimizer,
      Vectors vectors,
      IndexedSlices gradient,
      double learningRate,
      Column direction,
      Map<String, Column> otherChanges) {
    CHECKS.requireFiniteAndNotNegative("learningRate", learningRate);
    vectors.shape().requireEqual(CHECKS, gradient.shape());
    String name = vectors.vector().name();
    Map<String, Column> changes = new HashMap<>(otherChanges);
    changes.put(
        name,
        zip_with(
            vectors.doubles(name),
            direction,
            (number, slope) -> number.minus(slope.multiply(learningRate))));
    Dataset<Row> entries =
        gradient.forStep().coalesce().cast(NumberTypes.doubles(vectors.type())).rows();
    Dataset<Row> updated =
        JobDescriptions.during(
            entries.sparkSession(),
            "EmbeddingTable." + optimizer,
            () -> vectors.update(entries, changes));
    return new EmbeddingTable(vectors.withRows(updated), skipping);
  }
}
