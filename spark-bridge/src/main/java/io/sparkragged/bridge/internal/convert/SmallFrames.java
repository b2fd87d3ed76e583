package io.sparkragged.bridge.internal.convert;

import io.sparkragged.kernels.internal.memory.Column;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;

/** Brings a small DataFrame to the driver as Arrow columns, without an object for each value. */
public final class SmallFrames {
  private SmallFrames() {}

  /** Returns the optimizer's guess, which can be far too low or too high. */
  public static double estimatedBytes(Dataset<Row> rows) {
    return rows.queryExecution().optimizedPlan().stats().sizeInBytes().toDouble();
  }

  /** Lends the columns to {@code build}, or gives up as soon as it has seen too many rows. */
  public static <T> Optional<T> collect(
      Dataset<Row> rows, int maxRows, Function<Column[], T> build) {
    QueryExecution query = rows.queryExecution();
    InternalRow[] taken =
        SQLExecution.withNewExecutionId(
            query, scala.Option.apply("take"), () -> query.executedPlan().executeTake(maxRows + 1));
    if (taken.length > maxRows) {
      return Optional.empty();
    }
    try (Workspace workspace = new Workspace()) {
      Column[] columns = new Column[rows.schema().size()];
      for (int i = 0; i < columns.length; i++) {
        Appender appender = workspace.newAppender(rows.schema().fields()[i].dataType());
        appender.clear();
        for (InternalRow row : taken) {
          appender.append(row, i);
        }
        columns[i] = new Column(appender.finish());
      }
      return Optional.of(build.apply(columns));
    }
  }
}
