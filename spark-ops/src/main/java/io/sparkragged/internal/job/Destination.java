package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Locale;
import org.apache.commons.io.function.IORunnable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Where the rows of a job end up. */
interface Destination {
  /** Computes the rows, once, and says what became of them. */
  default String receive(Dataset<Row> rows) throws IOException {
    return receive(rows, () -> {});
  }

  /** Runs {@code lastStep} when the rows have been computed, before they replace any others. */
  String receive(Dataset<Row> rows, IORunnable lastStep) throws IOException;

  static String rowCount(long count) {
    return count == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", count);
  }
}
