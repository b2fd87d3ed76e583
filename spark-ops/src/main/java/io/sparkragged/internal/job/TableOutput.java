package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.formats.internal.FileTable;
import io.sparkragged.formats.internal.TableName;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The {@code --output-table}. Spark's own overwrite drops a table of plain files before it computes
 * the new rows, so such a table's folder is swapped as any output is.
 *
 * @param title what messages call the table
 * @param namesFormat whether the user gave the writer's format
 */
record TableOutput(
    JobContext context,
    String name,
    String title,
    ResultWriter writer,
    boolean namesFormat,
    List<Input> inputs) {

  /** Refuses a table that must not be written. */
  Destination prepare(boolean overwrite) throws IOException {
    try {
      TableName table = TableName.of(context.spark(), name);
      if (!table.exists()) {
        return created(table);
      }
      if (!overwrite) {
        throw new WrongCallException(
            "The table " + title + " already exists; give --overwrite to replace it");
      }
      Optional<FileTable> files = table.asFiles().filter(found -> !found.isBucketed());
      if (files.isPresent()) {
        return swapped(files.get());
      }
      org.apache.spark.sql.connector.catalog.Table versioned =
          table
              .asTransactional()
              .orElseThrow(
                  () ->
                      refusal(
                          "cannot be replaced in one step, so that a failed run would lose its rows"));
      Optional<Path> folder = table.folder();
      if (folder.isPresent()) {
        new OverwriteGuard(context, "--output-table", folder.get(), inputs)
            .checkVersion(writer.partialOverwrite(context.spark()).isEmpty());
      }
      return newVersion(versioned);
    } catch (AnalysisException failure) {
      throw new WrongCallException("--output-table", failure);
    }
  }

  private Destination created(TableName table) {
    if (table.isInSessionCatalog()
        && Driver.forgetsTables(context.spark())
        && !name.contains("/")) {
      throw new WrongCallException(
          "The table %s would end with the job, since this Spark has no lasting catalog; set up one, such as Hive's or Iceberg's, or give --output"
              .formatted(name));
    }
    return (rows, lastStep) -> {
      long count = define(writer, rows, UnaryOperator.identity());
      lastStep.ifPresent(Uncheck::run);
      return summary(count);
    };
  }

  private Destination swapped(FileTable table) throws IOException {
    requireFormat(table.source());
    List<String> partitions = List.of(table.partitionSchema().fieldNames());
    Optional<String> partial = writer.partialOverwrite(context.spark());
    if (!partitions.isEmpty() && partial.isPresent()) {
      throw new WrongCallException(
          "%s asks to keep the other partitions, but --overwrite replaces all of %s; give --write-option partitionOverwriteMode=static"
              .formatted(partial.get(), title));
    }
    if (table.source().equalsIgnoreCase("csv")
        && table.options().entrySet().stream()
            .noneMatch(option -> option.toString().equalsIgnoreCase("multiLine=true"))) {
      throw refusal(
          "lacks the option multiLine=true, and would read a value with a line break as two rows");
    }
    ResultWriter files =
        new ResultWriter(
            Format.ofTable(table.source(), table.options()),
            writer.options(),
            partitions.stream().map(TypedColumn::quote).toList());
    inputs.forEach(input -> input.output = Optional.of(table.folder()));
    StagedOutput staged =
        StagedOutput.prepare(context, "--output-table", table.folder(), inputs, true);
    return (rows, lastStep) -> {
      Dataset<Row> named = partitionedAs(rows, table.partitionSchema());
      long count = FolderOutput.stage(staged, files, named, lastStep);
      table.refresh(files.cells(named).schema());
      return summary(count);
    };
  }

  /** Returns the rows with the table's spelling of its partition columns, which must be theirs. */
  private Dataset<Row> partitionedAs(Dataset<Row> rows, StructType partitions) {
    Dataset<Row> named = rows;
    List<String> found = new ArrayList<>();
    for (StructField partition : partitions.fields()) {
      TypedColumn column =
          TypedColumn.find(rows, partition.name())
              .orElseThrow(
                  () ->
                      refusal(
                          "is partitioned by '%s', and the result has no such column"
                              .formatted(partition.name())));
      if (!column.type().sameType(partition.dataType())) {
        throw new WrongCallException(
            "The table %s is partitioned by '%s' of the type %s, but the result has %s; cast it with --with"
                .formatted(
                    title,
                    partition.name(),
                    partition.dataType().catalogString(),
                    column.type().catalogString()));
      }
      found.add(column.name());
      named = named.withColumnRenamed(column.name(), partition.name());
    }
    if (!writer.partitionBy().isEmpty() && !writer.partitionColumns(rows).equals(found)) {
      throw refusal("is partitioned by " + found + ", not as --partition-by says");
    }
    return named;
  }

  private Destination newVersion(org.apache.spark.sql.connector.catalog.Table table) {
    String source = table.properties().getOrDefault("provider", writer.format().source());
    requireFormat(source);
    Format format = Format.ofTable(source, Map.of());
    List<String> partitions =
        Arrays.stream(table.partitioning())
            .filter(part -> part.name().equals("identity"))
            .map(part -> String.join(".", part.references()[0].fieldNames()))
            .toList();
    return (rows, lastStep) -> {
      StructType columns = context.spark().table(name).schema();
      if (hasColumns(rows, columns)
          && (writer.partitionBy().isEmpty() || writer.partitionColumns(rows).equals(partitions))) {
        Column[] inOrder =
            Arrays.stream(columns.fieldNames())
                .map(column -> col(TypedColumn.quote(column)))
                .toArray(Column[]::new);
        return summary(
            new ResultWriter(format, writer.options(), List.of())
                .write(
                    Destination.computed(rows.select(inOrder), lastStep),
                    version -> version.mode(SaveMode.Overwrite).insertInto(name)));
      }
      Optional<String> partial = writer.partialOverwrite(context.spark());
      if (partial.isPresent()) {
        throw refusal(
            "has other columns or partitions than the result, while "
                + partial.get()
                + " asks to keep some of its rows");
      }
      List<String> partitionBy =
          writer.partitionBy().isEmpty()
              ? partitions.stream()
                  .filter(column -> TypedColumn.find(rows, column).isPresent())
                  .map(TypedColumn::quote)
                  .toList()
              : writer.partitionBy();
      return summary(
          define(
              new ResultWriter(format, writer.options(), partitionBy),
              Destination.computed(rows, lastStep),
              anew -> anew.mode(SaveMode.Overwrite).option("overwriteSchema", true)));
    };
  }

  /** Makes the table of these rows, and returns their number. */
  private long define(
      ResultWriter how, Dataset<Row> rows, UnaryOperator<DataFrameWriter<Row>> mode) {
    long count = how.write(rows, table -> mode.apply(table).saveAsTable(name));
    // Delta runs a copy of the query, whose rows the writer does not see.
    return count > 0 ? count : context.spark().table(name).count();
  }

  /** An insert would cast other types to the table's, and might round them. */
  private static boolean hasColumns(Dataset<Row> rows, StructType columns) {
    return rows.columns().length == columns.size()
        && Arrays.stream(columns.fields())
            .allMatch(
                field ->
                    TypedColumn.find(rows, field.name())
                        .filter(column -> column.type().sameType(field.dataType()))
                        .isPresent());
  }

  private void requireFormat(String source) {
    if (namesFormat
        && !Format.named(source)
            .source()
            .equalsIgnoreCase(Format.named(writer.format().source()).source())) {
      throw refusal("has the format " + source + ", not " + writer.format().name());
    }
  }

  private WrongCallException refusal(String reason) {
    return new WrongCallException(
        "Will not replace the table %s, which %s; drop it first, or name another"
            .formatted(title, reason));
  }

  private String summary(long rows) {
    return "Wrote %s to the table %s".formatted(Destination.rowCount(rows), title);
  }
}
