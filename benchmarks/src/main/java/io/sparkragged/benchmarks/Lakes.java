package io.sparkragged.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same rows as plain Parquet, Delta and Iceberg. A job writes the format that it reads. */
@Command(name = "lakes", description = "Times jobs and a query on Parquet, Delta and Iceberg.")
final class Lakes extends SparkLevel {
  private static final Path WAREHOUSE = Path.of("benchmarks", "target").toAbsolutePath();
  private static final List<String> FORMATS = List.of("parquet", "delta", "iceberg");
  private static final String SEQUENCES =
      "sequences --key id --order-by time --collect item,price --max-length 50";

  @Option(names = "--events", description = "Rows of the log, 40 for each key.")
  long events = 4_000_000;

  Lakes() {
    rows = 500_000;
    // The check of the results has already run each job once.
    warmUpRounds = 0;
  }

  @Override
  SparkSession.Builder session() {
    return super.session()
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.lake.type", "hadoop")
        .config("spark.sql.catalog.lake.warehouse", WAREHOUSE.toString());
  }

  @Override
  void measureAll(SparkSession spark, Peers peers) {
    Inputs inputs = new Inputs(spark);
    String call = Workload.REVERSE.call(Shape.STANDARD);
    String builtIn = Workload.REVERSE.builtIn(Shape.STANDARD).get(0);
    for (String format : FORMATS) {
      measure(
          "sequences, job, " + format,
          () ->
              jobs(
                  Table.copyOf(inputs.events(events, events / 40, 0, false), format, spark),
                  List.of(SEQUENCES.split(" ")),
                  Sequences.BY_SORT.formatted("", "")));
      measure(
          "reverse, job, " + format,
          () ->
              jobs(
                  Table.copyOf(inputs.lists(Shape.STANDARD, rows), format, spark),
                  List.of("transform", "--with", "result=" + call, "--select", "id,result"),
                  "SELECT id, " + builtIn + " AS result FROM events"));
      measure(
          "reverse, query, " + format,
          () -> {
            Dataset<Row> lists =
                Table.copyOf(inputs.lists(Shape.STANDARD, rows), format, spark).read();
            return List.of(
                QueryContender.selecting(Contender.LIBRARY, call, lists, Shape.STANDARD),
                QueryContender.selecting(Contender.BUILT_IN, builtIn, lists, Shape.STANDARD));
          });
    }
  }

  /** Our command, and SQL that calls its input {@code events}. */
  private static List<Contender> jobs(Table input, List<String> command, String sql) {
    Consumer<Table> ours =
        output -> {
          List<String> words = new ArrayList<>(command);
          words.addAll(List.of("--input", input.folder(), "--output", output.folder()));
          words.addAll(List.of("--output-format", output.format));
          JobContender.run(input.spark, words.toArray(String[]::new));
        };
    Consumer<Table> builtIn =
        output -> {
          input.read().createOrReplaceTempView("events");
          output.write(input.spark.sql(sql));
        };
    return List.of(
        new Job(Contender.LIBRARY, command.get(0), input, ours),
        new Job(Contender.BUILT_IN, "SELECT", input, builtIn));
  }

  /** A folder of the warehouse, which for Iceberg's catalog is a table of a namespace. */
  private record Table(SparkSession spark, String format, String namespace, String name) {
    static Table copyOf(String parquet, String format, SparkSession spark) {
      Table copy = new Table(spark, format, "data", Path.of(parquet).getFileName() + "-" + format);
      if (!Files.exists(Path.of(copy.folder()))) {
        copy.write(spark.read().parquet(parquet));
      }
      return copy;
    }

    String folder() {
      return WAREHOUSE.resolve(namespace).resolve(name).toString();
    }

    Dataset<Row> read() {
      return format.equals("iceberg")
          ? spark.table(icebergName())
          : spark.read().format(format).load(folder());
    }

    void write(Dataset<Row> rows) {
      DataFrameWriter<Row> writer = rows.write().format(format);
      if (format.equals("iceberg")) {
        writer.saveAsTable(icebergName());
      } else {
        writer.save(folder());
      }
    }

    private String icebergName() {
      return "lake.%s.`%s`".formatted(namespace, name);
    }
  }

  private record Job(String tool, String spelling, Table input, Consumer<Table> writer)
      implements Contender {
    @Override
    public String digest() {
      Table output = newOutput();
      writer.accept(output);
      return Digests.of(output.read().withColumnRenamed("item", "result"));
    }

    @Override
    public double time() {
      Table output = newOutput();
      return Contender.millisecondsOf(() -> writer.accept(output));
    }

    /** Delta and Iceberg remember a table whose files are gone, so each has a new name. */
    private Table newOutput() {
      Output.clear();
      return new Table(input.spark, input.format, "output", UUID.randomUUID().toString());
    }
  }
}
