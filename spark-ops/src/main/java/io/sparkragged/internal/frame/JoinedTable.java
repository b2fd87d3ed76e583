package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Bags.CARRIED;
import static io.sparkragged.internal.frame.Bags.FACTOR;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static io.sparkragged.internal.frame.Entries.VALUE;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.filter;
import static org.apache.spark.sql.functions.flatten;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.posexplode;
import static org.apache.spark.sql.functions.sort_array;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.transform;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.zip_with;

import io.sparkragged.bridge.internal.Queries;
import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.table.Skipping;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** An embedding table of any size, to which the ids are exploded and joined. */
public record JoinedTable(Vectors table) {
  private static final String KEY = "key";
  private static final String POSITION = "position";

  public Dataset<Row> lookup(Dataset<Row> rows, TypedColumn ids, Skipping skipping, String output) {
    return mapIds(rows, ids, output, table.type(), entries -> vectorsOf(entries, skipping));
  }

  /** Adds a list that tells for each id whether the table has a row for it. */
  public Dataset<Row> contains(Dataset<Row> rows, TypedColumn ids, String output) {
    return mapIds(
        rows,
        ids,
        output,
        DataTypes.BooleanType,
        entries ->
            entries
                .join(table.ids().distinct(), col(INDEX).equalTo(col("id")), "left")
                .withColumn(VALUE, col("id").isNotNull()));
  }

  /** Pools the bags of {@code source}, and adds them to {@code target}, which has its columns. */
  public Dataset<Row> bag(Dataset<Row> source, Bags bags, Dataset<Row> target, String output) {
    ListKeys keys = new ListKeys(table.checks(), source, bags.ids().name(), bags.lists());
    DenseShape shape = table.shape();
    boolean weighted = bags.weights() != null;
    boolean skipsMissing = bags.skipping().missing();
    Dataset<Row> named = bags.named(keys.distinct());
    // Without weights, the aggregate itself counts the vectors that were found.
    Dataset<Row> marked = weighted && skipsMissing ? bags.marked(named, this::contains) : named;
    Column term =
        weighted
            ? when(
                col(INDEX).isNotNull(),
                shape.scaled(
                    col(INDEX), vector().cast(NumberTypes.doubles(table.type())), col(FACTOR)))
            : vector().cast(table.type());
    Reduction reduction = weighted ? Reduction.SUM : bags.combiner();
    Dataset<Row> pooled =
        table
            .gather(bags.explodeOuter(marked, shape.height()), skipsMissing)
            .select(col(CARRIED), term.as(VALUE))
            .groupBy(CARRIED)
            .agg(
                call_function("segment_agg", col(VALUE), lit(reduction.sqlName()))
                    .cast(table.type()));
    return keys.attach(target, output, pooled, sum -> coalesce(sum, shape.zeros(table.type())));
  }

  private Dataset<Row> vectorsOf(Dataset<Row> entries, Skipping skipping) {
    long height = table.shape().height();
    Column asked = Bags.isAsked(col(INDEX), skipping, height);
    Column index = table.checks().index("id", col(INDEX), OptionalLong.of(height));
    Column zeros = table.shape().zeros(table.type());
    Column vector = coalesce(vector().cast(table.type()), zeros);
    Dataset<Row> found =
        table
            .gather(entries.where(asked).withColumn(INDEX, index), skipping.missing())
            .select(col(KEY), col(POSITION), vector.as(VALUE));
    // Padding goes around the join, in which all of it would come to one task.
    return skipping.skipsAny()
        ? found.union(entries.where(not(asked)).select(col(KEY), col(POSITION), zeros))
        : found;
  }

  /**
   * Adds a column of the shape of the ids, with a value in the place of each.
   *
   * @param addValues gives {@code value} to rows of {@code key}, {@code position} and {@code index}
   */
  private Dataset<Row> mapIds(
      Dataset<Row> rows,
      TypedColumn ids,
      String output,
      DataType valueType,
      UnaryOperator<Dataset<Row>> addValues) {
    int depth = ids.depth();
    ListKeys keys =
        new ListKeys(
            table.checks(), Queries.shallow(rows), ids.name(), List.of(flat(ids.column(), depth)));
    Dataset<Row> entries =
        keys.distinct()
            .toDF(KEY, "ids")
            .select(col(KEY), posexplode(col("ids")))
            .toDF(KEY, POSITION, INDEX);
    Dataset<Row> lists =
        addValues
            .apply(entries)
            .groupBy(KEY)
            .agg(sort_array(collect_list(struct(POSITION, VALUE))).getField(VALUE));
    return keys.attach(
        keys.rows(),
        output,
        lists,
        values ->
            shaped(coalesce(values, array()), ListKeys.field(ids.name()), depth)
                .cast(Types.nest(valueType, depth)));
  }

  /** All ids inside {@code depth} lists, as one list. */
  private static Column flat(Column ids, int depth) {
    if (depth == 0) {
      return when(ids.isNotNull(), array(ids));
    }
    return depth == 1 ? ids : flat(joinLists(ids), depth - 1);
  }

  /**
   * Gives the ids' shape, with its NULL lists, to values that are in the order of {@link #flat}.
   */
  private static Column shaped(Column values, Column ids, int depth) {
    if (depth < 2) {
      return when(ids.isNotNull(), depth == 0 ? values.getItem(0) : values);
    }
    Column parts =
        call_function(
            "from_row_lengths",
            shaped(values, joinLists(ids), depth - 1),
            transform(ids, list -> Checks.length(list)));
    return zip_with(ids, parts, (list, part) -> when(list.isNotNull(), part));
  }

  private static Column joinLists(Column lists) {
    return flatten(filter(lists, list -> list.isNotNull()));
  }

  private Column vector() {
    return table.field(table.vector().name());
  }
}
