package io.sparkragged.internal.frame;

import static io.sparkragged.internal.frame.Checks.length;
import static io.sparkragged.internal.frame.Entries.INDEX;
import static io.sparkragged.internal.frame.Entries.VALUE;
import static org.apache.spark.sql.functions.array_contains;
import static org.apache.spark.sql.functions.array_max;
import static org.apache.spark.sql.functions.array_min;
import static org.apache.spark.sql.functions.array_remove;
import static org.apache.spark.sql.functions.array_repeat;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.kernels.internal.MlVectors;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.install.Installer;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The rows of an embedding table, joined to the entries that ask for them by {@code index}. */
public record Vectors(
    Checks checks, Dataset<Row> rows, TypedColumn id, TypedColumn vector, DenseShape shape) {
  private static final String ROW = "row";

  public Vectors withRows(Dataset<Row> newRows) {
    return new Vectors(
        checks,
        newRows,
        checks.integers(newRows, id.name()),
        checks.numbers(newRows, vector.name(), 1),
        shape);
  }

  /** The type of the vectors that come out. */
  public DataType type() {
    return NumberTypes.scaled(vector.type());
  }

  public int width() {
    return shape.sizes().get(1).intValue();
  }

  /** The ids that can be asked for, as the column {@code id}. They may repeat. */
  public Dataset<Row> ids() {
    return rows.select(id.column().cast(DataTypes.LongType).as("id"))
        .where(col("id").geq(0L).and(col("id").lt(shape.height())));
  }

  /**
   * Joins each entry to its vector, which {@link #field} reads.
   *
   * @param mayLack whether an id without a row gets NULL, and is no error
   */
  Dataset<Row> gather(Dataset<Row> entries, boolean mayLack) {
    return join(entries, rows.select(id.column(), vector.column()), "left", mayLack);
  }

  /** A column of the table, in a joined row. */
  public Column field(String name) {
    return col(ROW).getField(name);
  }

  /**
   * A column of the table as doubles, which must be whole: {@code zip_with} pads and passes NULL.
   */
  public Column doubles(String name) {
    return when(fault(name).isNotNull(), checks.failure("%s", fault(name)))
        .otherwise(field(name).cast(NumberTypes.doubles(vector.type())));
  }

  /** A vector that holds one number throughout. */
  public Column filledWith(double number) {
    return array_repeat(lit(number), width());
  }

  /**
   * Computes the table in which some columns have new values in the rows that the entries name. ML
   * vectors are arrays meanwhile, and dense afterwards.
   *
   * @param entries the gradient, with at most one for each index
   * @param changes the new values by column name, from {@link #field}s and the entry's columns
   */
  public Dataset<Row> update(Dataset<Row> entries, Map<String, Column> changes) {
    List<TypedColumn> mlVectors =
        changes.keySet().stream()
            .map(name -> checks.column(rows, name))
            .filter(column -> ArgumentConversion.givesArrays(column.type()))
            .toList();
    Dataset<Row> ofArrays = rows;
    for (TypedColumn column : mlVectors) {
      ofArrays = ofArrays.withColumn(column.name(), checks.asArrays(rows, column).column());
    }
    Dataset<Row> joined = join(entries, ofArrays, "full", false);
    Column row = col(ROW);
    for (Map.Entry<String, Column> change : changes.entrySet()) {
      String name = change.getKey();
      DataType type = NumberTypes.scaled(checks.numbers(rows, name, 1).type());
      // In a column of its own, the value is computed once however often the check reads it.
      String changed = "changed" + joined.columns().length;
      joined =
          joined.withColumn(changed, when(col(INDEX).isNotNull(), change.getValue().cast(type)));
      row =
          row.withField(
              TypedColumn.quote(name),
              when(col(INDEX).isNull(), field(name).cast(type))
                  .otherwise(finite(name, col(changed))));
    }
    Dataset<Row> next = joined.select(row.as(ROW)).select(ROW + ".*");
    for (TypedColumn column : mlVectors) {
      BoundFunction toVectors =
          BoundFunction.of(
              column.type().asNullable(),
              (inputs, context) -> MlVectors.fromLists(inputs.get(0), inputs.newBatch()));
      next =
          Installer.withColumn(next, column.name(), checks.operation(), toVectors, column.column());
    }
    return Checkpoints.of(next);
  }

  /** Takes the numbers as they will be stored, since a double may overflow a float. */
  private Column finite(String name, Column numbers) {
    Column ofGradient = notFinite(col(VALUE));
    Column ofResult = notFinite(numbers);
    return when(
            ofGradient.isNotNull(),
            checks.failure("the gradient of id %s holds %s", col(INDEX), ofGradient))
        .when(
            ofResult.isNotNull(),
            checks.failure(
                "the step would leave %s in the '%s' of id %s", ofResult, name, col(INDEX)))
        .otherwise(numbers);
  }

  /** A number that is not finite, or NULL if there is none. Spark orders NaN above infinity. */
  private static Column notFinite(Column numbers) {
    return when(array_max(numbers).geq(Double.POSITIVE_INFINITY), array_max(numbers))
        .when(array_min(numbers).equalTo(Double.NEGATIVE_INFINITY), array_min(numbers));
  }

  private Dataset<Row> join(
      Dataset<Row> entries, Dataset<Row> table, String joinType, boolean mayLack) {
    // The window's shuffle and sort are those that the join of a large table needs anyway.
    Dataset<Row> counted =
        table
            .select(struct(col("*")), id.column().cast(DataTypes.LongType))
            .toDF(ROW, "id")
            .withColumn("copies", count(lit(1)).over(Window.partitionBy("id")));
    // A fault is looked for once in each row of the table, however many entries ask for that row.
    Column fault =
        when(
                col("copies").gt(1),
                format_string("the table has %s rows with id %s", col("copies"), col("id")))
            .when(
                field(vector.name()).isNull(),
                format_string("the '%s' of id %s is NULL", lit(vector.name()), col("id")))
            .otherwise(fault(vector.name()));
    // This filter reads both sides of an outer join, so it is neither pruned nor pushed down.
    Column sound =
        when(col(INDEX).isNull(), true)
            .when(
                col("id").isNull(),
                mayLack ? lit(true) : checks.failure("the table has no id %s", col(INDEX)))
            .when(col("fault").isNotNull(), checks.failure("%s", col("fault")))
            .otherwise(true);
    return entries
        .join(counted.withColumn("fault", fault), col(INDEX).equalTo(col("id")), joinType)
        .where(sound);
  }

  /** What keeps a list of numbers from being whole, or NULL. */
  private Column fault(String name) {
    Column zero = lit(0).cast(NumberTypes.number(checks.numbers(rows, name, 1).type()));
    // A search returns NULL if the value is not found and the list holds a NULL.
    // Unlike exists, these functions generate code.
    Column holdsNull = array_contains(array_remove(field(name), zero), zero).isNull();
    Column length = length(field(name));
    return when(
            length.notEqual(width()),
            format_string(
                "the '%s' of id %s has %s numbers, but the width is %s",
                lit(name), col("id"), length, lit(width())))
        .when(holdsNull, format_string("the '%s' of id %s holds a NULL", lit(name), col("id")));
  }
}
