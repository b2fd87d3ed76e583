package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.formats.internal.text.csv.CsvOutput;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Observation;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;

/**
 * How a job's rows are written, to a folder or to a table.
 *
 * @param options the user's, which go before the format's
 * @param partitionBy comma-separated lists of columns
 */
record ResultWriter(Format format, Map<String, String> options, List<String> partitionBy) {
  private static final String OVERWRITE_MODE = "partitionOverwriteMode";

  /** Hands {@code save} a writer of the rows, and returns how many it wrote. */
  long write(Dataset<Row> rows, Consumer<DataFrameWriter<Row>> save) {
    List<String> partitions = partitionColumns(rows);
    Observation written = new Observation();
    DataFrameWriter<Row> writer =
        cells(refusingEmptyText(rows, partitions))
            .observe(written, count(lit(1)).as("rows"))
            .write()
            .format(format.source())
            .options(format.writeOptions())
            .options(options);
    save.accept(
        partitions.isEmpty() ? writer : writer.partitionBy(partitions.toArray(String[]::new)));
    try {
      return (Long) written.getAsJava().getOrDefault("rows", 0L);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new JobFailedException("The job was interrupted");
    }
  }

  List<String> partitionColumns(Dataset<Row> rows) {
    return partitionBy.isEmpty()
        ? List.of()
        : ColumnNames.names("--partition-by", partitionBy, rows.schema());
  }

  /** Returns the setting that asks for only some of the old rows to be replaced, if one does. */
  Optional<String> partialOverwrite(SparkSession spark) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    given.put(OVERWRITE_MODE, spark.conf().get("spark.sql.sources." + OVERWRITE_MODE));
    given.putAll(options);
    if (given.containsKey("replaceWhere")) {
      return Optional.of("replaceWhere");
    }
    return Stream.of(OVERWRITE_MODE, "overwrite-mode")
        .filter(key -> "dynamic".equalsIgnoreCase(given.get(key)))
        .map(key -> key + "=dynamic")
        .findFirst();
  }

  /** The rows with the types that the format's files hold. */
  Dataset<Row> cells(Dataset<Row> rows) {
    return format.separator().isEmpty()
        ? rows
        : CsvOutput.flatten(
            rows,
            Format.JSON.writeOptions(),
            options.getOrDefault("nullValue", CsvOutput.ROW_OF_NULLS));
  }

  /** Spark names the folder of the empty string as that of NULL, so it would come back as NULL. */
  private static Dataset<Row> refusingEmptyText(Dataset<Row> rows, List<String> partitions) {
    Dataset<Row> checked = rows;
    for (String name : partitions) {
      StructField field = rows.schema().apply(name);
      if (field.dataType() instanceof StringType) {
        Column value = col(TypedColumn.quote(name));
        Column failure =
            new Checks("--partition-by")
                .failure(
                    "'%s' holds '%s'; a folder's name cannot tell that text or the empty string from NULL, so replace it with --with",
                    name, value);
        checked =
            checked.withColumn(
                name,
                when(value.isin("", "__HIVE_DEFAULT_PARTITION__"), failure)
                    .otherwise(value)
                    .as(name, field.metadata()));
      }
    }
    return checked;
  }
}
