package io.sparkragged.formats.internal.text.csv;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_contains;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.formats.internal.text.values.Conversions;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Prepares rows for Spark's CSV writer, so that they read back as they were. */
public final class CsvOutput {
  /** Alone in its row, this stands for NULL even among text. */
  public static final String ROW_OF_NULLS = "\\N";

  private CsvOutput() {}

  /** Puts lists, maps and structs into their cells as JSON, and a word into a row of only NULLs. */
  public static Dataset<Row> flatten(
      Dataset<Row> rows, Map<String, String> jsonOptions, String nullWord) {
    StructField[] fields = rows.schema().fields();
    Column[] cells = new Column[fields.length];
    int marked = 0;
    for (int i = fields.length - 1; i >= 0; i--) {
      Column column = col(quoteIdentifier(fields[i].name()));
      DataType type = fields[i].dataType();
      boolean nested =
          type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
      cells[i] =
          nested
              ? to_json(column, jsonOptions)
              : type instanceof NullType ? column.cast("string") : column;
      marked = Conversions.isDateTime(type) ? marked : i;
    }
    // A row of NULLs would be a blank one, which readers skip. Dates keep the writer's format.
    Column allNull =
        not(
            array_contains(
                array(Arrays.stream(cells).map(Column::isNotNull).toArray(Column[]::new)), true));
    cells[marked] = when(allNull, nullWord).otherwise(cells[marked].cast("string"));
    return rows.select(cells).toDF(rows.columns());
  }
}
