package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.lit;

import io.sparkragged.internal.frame.TypedColumn;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;

/** A text file's column with no value is read as strings, as on a day with no rows. */
final class BlankColumns {
  private BlankColumns() {}

  /** Runs a query if the column is one of strings, so ask only where those would not do. */
  static boolean isBlank(Dataset<Row> rows, String name) {
    return TypedColumn.find(rows, name)
        .filter(text -> text.type() instanceof StringType)
        .filter(text -> rows.where(text.column().isNotNull()).isEmpty())
        .isPresent();
  }

  /** Gives a column the type that the job needs, if it is blank. */
  static Dataset<Row> typed(Dataset<Row> rows, String name, DataType type) {
    return !(type instanceof StringType) && isBlank(rows, name)
        ? rows.withColumn(TypedColumn.find(rows, name).orElseThrow().name(), lit(null).cast(type))
        : rows;
  }

  /** Takes the type from a column of other rows, if they have it. */
  static Dataset<Row> typedLike(
      Dataset<Row> rows, String name, Dataset<Row> other, String otherName) {
    return TypedColumn.find(other, otherName)
        .map(model -> typed(rows, name, model.type()))
        .orElse(rows);
  }
}
