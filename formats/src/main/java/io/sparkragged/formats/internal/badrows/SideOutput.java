package io.sparkragged.formats.internal.badrows;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.bridge.internal.shim.Rdds;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import scala.Function0;

/**
 * Takes some rows out of a query while it runs, and writes them to a Parquet folder. A query has
 * only one output, so Spark's own writer would compute everything a second time.
 *
 * <p>Each attempt at a partition writes a hidden file and reports it at its last row. {@link
 * #commit} keeps one report for each partition, so a task that runs twice is counted once.
 */
public final class SideOutput {
  private static final String SIDE = FaultColumns.named("side");

  private final SparkSession spark;
  private final QueryExecution query;
  private final SideFiles files;
  private final CollectionAccumulator<SideIterator.Report> reports;
  private final RDD<InternalRow> rest;
  private final StructType schema;

  /** How many rows there were, and how many of them were taken out. */
  public record Counts(long all, long taken) {}

  /**
   * @param side a struct of the values to write, or NULL for a row that stays in the query
   * @param folder where the files go, beside those of any other side output
   */
  public SideOutput(Dataset<Row> rows, Column side, Path folder) {
    spark = rows.sparkSession();
    // A join reads ahead, so only this column still knows the file of each row.
    int fileColumn = List.of(rows.columns()).indexOf(FaultColumns.FILE);
    Dataset<Row> both = rows.select(col("*"), side.as(SIDE));
    query = both.queryExecution();
    schema = both.schema();
    files = new SideFiles(spark, folder, (StructType) schema.apply(SIDE).dataType());
    reports = spark.sparkContext().collectionAccumulator();
    rest =
        Rdds.mapPartitions(
            withSettings(query::toRdd),
            InternalRow.class,
            new SideIterator.Factory(files, schema.size() - 1, fileColumn, reports));
  }

  /** Returns the rows that stay. Computing them writes the others. */
  public Dataset<Row> rest() {
    return Rdds.toDataFrame(spark, rest, schema).drop(SIDE);
  }

  /** Computes the partitions that no query has read to the end, and puts the files in place. */
  public Counts commit() throws IOException {
    Set<Integer> done = new HashSet<>(latestReports().keySet());
    if (done.size() < rest.getNumPartitions()) {
      RDD<InternalRow> unread =
          Rdds.mapPartitions(
              rest,
              InternalRow.class,
              (partition, rows) -> done.contains(partition) ? rows.take(0) : rows);
      withSettings(unread::count);
    }
    Collection<SideIterator.Report> kept = latestReports().values();
    files.commit(kept.stream().map(SideIterator.Report::file).filter(Objects::nonNull).toList());
    return new Counts(
        kept.stream().mapToLong(SideIterator.Report::all).sum(),
        kept.stream().mapToLong(SideIterator.Report::taken).sum());
  }

  /**
   * Tasks that run outside a DataFrame's action see Spark's default settings, under which other
   * rows may fail. Making the RDD already runs the stages before its last shuffle.
   */
  private <T> T withSettings(Function0<T> work) {
    return SQLExecution.withSQLConfPropagated(query.sparkSession(), work);
  }

  private Map<Integer, SideIterator.Report> latestReports() {
    Map<Integer, SideIterator.Report> latest = new TreeMap<>();
    reports.value().forEach(report -> latest.put(report.partition(), report));
    return latest;
  }
}
