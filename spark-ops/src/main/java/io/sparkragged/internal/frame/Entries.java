package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.kernels.Reduction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;

/** DataFrames with the two columns {@code index} and {@code value}. */
public final class Entries {
  public static final String INDEX = "index";
  public static final String VALUE = "value";

  private Entries() {}

  /** Takes one entry from each row or, if {@code listed}, those of its two lists. */
  public static Dataset<Row> of(
      Checks checks, Dataset<Row> rows, TypedColumn indices, TypedColumn values, boolean listed) {
    Column numbers =
        NumberTypes.number(values.type()) instanceof DecimalType
            ? values.column().cast(NumberTypes.doubles(values.type()))
            : values.column();
    // Selected alone, the generator copies no list into the rows that it makes.
    Dataset<Row> entries =
        listed
            ? rows.select(
                inline(checks.zip(indices.name(), indices.column(), values.name(), numbers)))
            : rows.select(indices.column(), numbers);
    return entries.toDF(INDEX, VALUE);
  }

  public static Dataset<Row> withValue(Dataset<Row> entries, Column value) {
    return entries.select(col(INDEX), value.as(VALUE));
  }

  public static DataType valueType(Dataset<Row> entries) {
    return entries.schema().apply(VALUE).dataType();
  }

  /** Leaves one entry for each index. */
  public static Dataset<Row> reduce(Dataset<Row> entries, Reduction reduction) {
    return entries
        .groupBy(INDEX)
        .agg(call_function("segment_agg", col(VALUE), lit(reduction.sqlName())).as(VALUE));
  }
}
