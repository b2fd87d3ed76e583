package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Where the rows of a job end up. */
interface Destination {
  /** Computes the rows, once, and says what became of them. */
  default String receive(Dataset<Row> rows) throws IOException {
    return receive(rows, count -> {});
  }

  /** Gives {@code check} the number of written rows, if any are, before they replace any others. */
  String receive(Dataset<Row> rows, LongConsumer check) throws IOException;

  static String rowCount(long count) {
    return count == 1 ? "1 row" : String.format(Locale.ROOT, "%,d rows", count);
  }
}
