package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.TypedColumn;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The table of {@code --bad-rows}: the input's columns, and what is known of each row's fault. */
final class BadRowColumns {
  private BadRowColumns() {}

  static Dataset<Row> of(Dataset<Row> marked, StructType input) {
    List<Column> columns = new ArrayList<>();
    for (StructField field : input.fields()) {
      columns.add(storable(field).as(field.name()));
    }
    UDF1<String, String> display = uri -> CurrentFile.display(URI.create(uri));
    Column file = udf(display, DataTypes.StringType).apply(col(FaultColumns.FILE));
    columns.add(col(FaultColumns.FAULT).as(freeName("reason", input)));
    columns.add(when(col(FaultColumns.FILE).notEqual(""), file).as(freeName("input_file", input)));
    columns.add(col(FaultColumns.RECORD).as(freeName("raw_record", input)));
    return marked.where(col(FaultColumns.FAULT).isNotNull()).select(columns.toArray(Column[]::new));
  }

  private static String freeName(String name, StructType input) {
    return ColumnNames.find(name, input).isPresent() ? freeName("_" + name, input) : name;
  }

  private static Column storable(StructField field) {
    Column column = col(TypedColumn.quote(field.name()));
    DataType stored = storable(field.dataType());
    return stored.equals(field.dataType()) ? column : column.cast(stored);
  }

  /** Parquet has no type for what is always NULL. */
  private static DataType storable(DataType type) {
    return Types.mapScalars(
        type, scalar -> scalar instanceof NullType ? DataTypes.StringType : scalar);
  }
}
