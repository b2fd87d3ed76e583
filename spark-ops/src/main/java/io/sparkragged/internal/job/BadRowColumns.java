package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.formats.internal.badrows.FaultColumns;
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

  /** Returns a struct of them for a row that has a fault, and else NULL. */
  static Column of(Dataset<Row> marked, StructType input) {
    List<Column> columns = new ArrayList<>();
    for (StructField field : input.fields()) {
      columns.add(storable(marked, field).as(field.name()));
    }
    UDF1<String, String> display = uri -> CurrentFile.display(URI.create(uri));
    Column uri = FaultColumns.file(marked);
    Column file = when(uri.notEqual(""), udf(display, DataTypes.StringType).apply(uri));
    Column record =
        FaultColumns.has(marked, FaultColumns.RECORD)
            ? col(FaultColumns.RECORD)
            : FaultColumns.nullString();
    columns.add(col(FaultColumns.FAULT).as(freeName("reason", input)));
    columns.add(file.as(freeName("input_file", input)));
    columns.add(record.as(freeName("raw_record", input)));
    return when(col(FaultColumns.FAULT).isNotNull(), struct(columns.toArray(Column[]::new)));
  }

  private static String freeName(String name, StructType input) {
    return ColumnNames.find(name, input).isPresent() ? freeName("_" + name, input) : name;
  }

  static Column storable(Dataset<Row> marked, StructField field) {
    Column column = FaultColumns.asRead(marked, field.name());
    DataType stored = storable(field.dataType());
    return stored.equals(field.dataType()) ? column : column.cast(stored);
  }

  /** Parquet has no type for what is always NULL. */
  private static DataType storable(DataType type) {
    return Types.mapScalars(
        type, scalar -> scalar instanceof NullType ? DataTypes.StringType : scalar);
  }
}
