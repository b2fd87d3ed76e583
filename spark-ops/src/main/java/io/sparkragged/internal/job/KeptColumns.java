package io.sparkragged.internal.job;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import picocli.CommandLine.Option;

/** The {@code --select} option. */
final class KeptColumns {
  @Option(
      names = "--select",
      paramLabel = "A,B",
      order = 21,
      description = "The columns to keep, in this order. Default: all.")
  List<String> names = new ArrayList<>();

  Dataset<Row> of(Dataset<Row> rows) {
    return names.isEmpty()
        ? rows
        : rows.select(ColumnNames.columns("--select", names, rows.schema()));
  }
}
