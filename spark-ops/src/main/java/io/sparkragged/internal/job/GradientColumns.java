package io.sparkragged.internal.job;

import static io.sparkragged.internal.frame.Entries.INDEX;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.arrays_zip;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.get;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.regexp_replace;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.Entries;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.types.DataTypes;

/** The columns that hold an index and a slice, or a list of each, and what can be wrong in them. */
record GradientColumns(Checks checks, TypedColumn indices, TypedColumn values) {
  private static final String SHAPE = "shape";
  private static final String VOTES = "votes";

  Dataset<Row> entries(Dataset<Row> rows) {
    return Entries.of(checks, rows, indices, values, isListed())
        .withColumn(INDEX, checkedIndex(col(INDEX)));
  }

  /** Returns the marked rows with a fault for each that reducing would fail on. */
  Dataset<Row> withFaults(Dataset<Row> marked) {
    Dataset<Row> rows = attempt(marked, indexCheck());
    if (rank() == 0) {
      return rows;
    }
    // An aggregate cannot be tried on one row, but this function makes the same checks.
    rows =
        attempt(rows, sliceCheck())
            .withColumn(
                FaultColumns.FAULT,
                regexp_replace(
                    col(FaultColumns.FAULT),
                    "^ragged_reduce: (.*?) of values ",
                    "segment_agg: $1 of a group "));
    // An ML vector that is malformed or too large has no shape to ask for.
    boolean mayFail = ArgumentConversion.givesArrays(checks.column(marked, values.name()).type());
    Dataset<Row> readable = mayFail ? rows.where(col(FaultColumns.FAULT).isNull()) : marked;
    if (readable.select(explode(shapes())).na().drop().distinct().count() < 2) {
      return rows;
    }
    Dataset<Row> identified = rows.withColumn(FaultColumns.IDENTITY, monotonically_increasing_id());
    return FaultColumns.joinFaults(
        identified, oddShapes(identified.where(col(FaultColumns.FAULT).isNull())));
  }

  private Column indexCheck() {
    return isListed()
        ? struct(
            size(checks.zip(indices.name(), indices.column(), values.name(), values.column())),
            transform(indices.column(), index -> checkedIndex(index)))
        : checkedIndex(indices.column());
  }

  /** One call clears most rows. Only slices that differ in shape need one each. */
  private Column sliceCheck() {
    Column oneByOne = transform(slices(), slice -> pooled("ragged_reduce", array(slice)));
    return when(pooled("try_ragged_reduce", slices()).isNull(), oneByOne);
  }

  /**
   * Finds the slices that lack their index's shape, which is the one that most of its slices have,
   * or on a tie the one that is commoner in the whole input. If that ties too, it has none.
   */
  private Dataset<Row> oddShapes(Dataset<Row> rows) {
    Dataset<Row> slices =
        rows.select(col(FaultColumns.IDENTITY), inline(arrays_zip(listOf(indices), shapes())))
            .toDF(FaultColumns.IDENTITY, INDEX, SHAPE)
            .where(col(SHAPE).isNotNull());
    Dataset<Row> overall = slices.groupBy(SHAPE).agg(count(lit(1)).as("overall"));
    WindowSpec ofIndex = Window.partitionBy(INDEX);
    Column isBest = col(VOTES).equalTo(max(VOTES).over(ofIndex));
    Column firstBest = min(when(col("best"), col(SHAPE))).over(ofIndex);
    Column lastBest = max(when(col("best"), col(SHAPE))).over(ofIndex);
    Dataset<Row> odd =
        slices
            .groupBy(INDEX, SHAPE)
            .count()
            .join(overall, SHAPE)
            .withColumn(VOTES, struct("count", "overall"))
            .withColumn("best", isBest)
            .withColumn("other", when(col(SHAPE).equalTo(firstBest), lastBest).otherwise(firstBest))
            .where(col(SHAPE).notEqual(col("other")));
    Column fault =
        format_string(
            "segment_agg: the slices of index %s must all have one shape, but one has %s and another %s",
            col(INDEX), col("other"), col(SHAPE));
    return slices
        .join(odd, new String[] {INDEX, SHAPE})
        .select(col(FaultColumns.IDENTITY), fault.as(FaultColumns.FAULT));
  }

  /** The shape of each of a row's slices as text, and NULL for a NULL slice. */
  private Column shapes() {
    return transform(
        slices(),
        slice -> {
          List<Column> sizes = new ArrayList<>();
          for (Column level = slice; sizes.size() < rank(); level = get(level, lit(0))) {
            sizes.add(greatest(size(level), lit(0)));
          }
          return when(
              slice.isNotNull(), array(sizes.toArray(Column[]::new)).cast(DataTypes.StringType));
        });
  }

  private Column checkedIndex(Column index) {
    return checks.index(INDEX, index, OptionalLong.empty());
  }

  private Column slices() {
    return listOf(values);
  }

  private Column listOf(TypedColumn column) {
    return isListed() ? column.column() : array(column.column());
  }

  private boolean isListed() {
    return indices.depth() == 1;
  }

  private int rank() {
    return values.depth() - indices.depth();
  }

  private static Column pooled(String function, Column slices) {
    return call_function(function, slices, lit("max"));
  }

  private static Dataset<Row> attempt(Dataset<Row> marked, Column check) {
    String name = FaultColumns.named("check");
    return FaultColumns.attempt(marked, Map.of(name, check)).drop(name);
  }
}
