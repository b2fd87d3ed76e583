package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Where the rows of a job end up. */
interface Destination {
  /** Computes the rows, once, and says what became of them. */
  default String receive(Dataset<Row> rows) throws IOException {
    return write(rows, Optional.empty());
  }

  /** Runs {@code lastStep} when the rows have been computed, before they replace any others. */
  default String receive(Dataset<Row> rows, IORunnable lastStep) throws IOException {
    return write(rows, Optional.of(lastStep));
  }

  String write(Dataset<Row> rows, Optional<IORunnable> lastStep) throws IOException;

  /** Makes room for the last step where one call both computes the rows and commits them. */
  static Dataset<Row> computed(Dataset<Row> rows, Optional<IORunnable> lastStep)
      throws IOException {
    if (lastStep.isEmpty()) {
      return rows;
    }
    Dataset<Row> computed = rows.localCheckpoint();
    lastStep.get().run();
    return computed;
  }

  static String rowCount(long count) {
    return count == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", count);
  }
}
