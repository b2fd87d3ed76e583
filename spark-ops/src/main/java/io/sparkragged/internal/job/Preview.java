package io.sparkragged.internal.job;

import java.util.List;
import java.util.Optional;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.Uncheck;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import scala.Console;

/** Prints the first rows as Spark's {@code show} does. */
record Preview(JobContext context) implements Destination {
  static final int ROWS = 20;

  /** Spark's own limit, 20 characters, would cut nearly every list. */
  private static final int CELL_WIDTH = 100;

  @Override
  public String write(Dataset<Row> rows, Optional<IORunnable> lastStep) {
    // Taken first because show does not tell how many rows it found.
    List<Row> first = rows.takeAsList(ROWS + 1);
    lastStep.ifPresent(Uncheck::run);
    Console.withOut(
        context.out(),
        () -> {
          context.spark().createDataFrame(first, rows.schema()).show(ROWS, CELL_WIDTH);
          return null;
        });
    return first.size() > ROWS
        ? "Showed the first " + Destination.rowCount(ROWS) + " (--output writes all)"
        : "Showed " + Destination.rowCount(first.size());
  }
}
