package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;

/**
 * Splits one run's input into bad rows and the rest. Every count is the result of a query or is
 * read from committed files, so a task that runs twice is counted once.
 */
final class BadRowSplitter implements AutoCloseable {
  private final Dataset<Row> input;
  private final Path folder;
  private final List<Dataset<Row>> held = new ArrayList<>();
  private long all;
  private long bad;
  private long nullKeys;

  BadRowSplitter(Dataset<Row> input, Path folder) {
    this.input = input;
    this.folder = folder;
  }

  /** The input with its {@link FaultColumns}, whose faults are those of parsing. */
  Dataset<Row> input() {
    return input;
  }

  /** Keeps rows from being computed anew, and so differently, for each of their uses. */
  Dataset<Row> hold(Dataset<Row> rows) {
    held.add(rows.persist(StorageLevel.DISK_ONLY()));
    return rows;
  }

  /** Takes the input with all its faults, and writes the rows that have one. */
  void setAside(Dataset<Row> marked) {
    Dataset<Row> rows = BadRowColumns.of(marked, FaultColumns.dropFrom(input).schema());
    rows.write().parquet(folder.toString());
    bad =
        input
            .sparkSession()
            .read()
            .schema(rows.schema())
            .parquet(TextSource.escapeGlob(folder.toString()))
            .count();
    all = input.count();
  }

  /** The rows that have no fault, without their fault columns. Call {@link #setAside} first. */
  Dataset<Row> rest(Dataset<Row> marked) {
    // Without the filter, the optimizer drops all that looks for faults.
    return FaultColumns.dropFrom(
        bad == 0 ? marked : marked.where(col(FaultColumns.FAULT).isNull()));
  }

  void countApart(long rowsWithNullKey) {
    nullKeys = rowsWithNullKey;
  }

  /** Refuses a result of one row for each good one that has lost or gained some. */
  void requireGood(long rows) {
    if (rows != good()) {
      throw new JobFailedException(
          "%s passed the check but %s came out, so the input or an expression changed during the run"
              .formatted(Destination.rowCount(good()), Destination.rowCount(rows)));
    }
  }

  String counts() {
    return String.format(
        Locale.ROOT,
        "read %s: %,d good, %s%,d bad",
        Destination.rowCount(all),
        good(),
        nullKeys == 0 ? "" : String.format(Locale.ROOT, "%,d with a NULL key, ", nullKeys),
        bad);
  }

  private long good() {
    return all - bad - nullKeys;
  }

  @Override
  public void close() {
    held.forEach(Dataset::unpersist);
  }
}
