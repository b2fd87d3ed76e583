package io.sparkragged.bridge.internal;

import io.sparkragged.kernels.RaggedException;
import java.util.Map;
import org.apache.spark.SparkThrowable;

/**
 * Bad data that fails a query. Spark passes an error that has a class on as it is, where it would
 * bury any other under "Job aborted", and PySpark then shows its message first.
 */
public final class BadDataException extends RaggedException implements SparkThrowable {
  private static final long serialVersionUID = 1L;

  public BadDataException(String message, int row) {
    super(message, row);
    // Callers find the same cause whether or not their Spark has wrapped this.
    initCause(new RaggedException(message, row));
  }

  /** The cause has the stack trace. */
  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }

  // Spark 3.5 has only the other name.
  @SuppressWarnings("MissingOverride")
  public String getCondition() {
    return "USER_RAISED_EXCEPTION";
  }

  @Override
  @SuppressWarnings("deprecation")
  public String getErrorClass() {
    return getCondition();
  }

  @Override
  public String getSqlState() {
    return "P0001";
  }

  @Override
  public Map<String, String> getMessageParameters() {
    return Map.of("errorMessage", String.valueOf(getMessage()));
  }
}
