package io.sparkragged.formats.internal;

import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.execution.QueryExecutionException;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * A file that fails a query. It has the condition of Spark's own error for that, but says why, and
 * is of a class whose message PySpark shows first.
 */
public final class ScanException extends QueryExecutionException implements SparkThrowable {
  private static final long serialVersionUID = 1L;

  private final String path;

  ScanException(PartitionedFile file, Exception cause) {
    super(
        cause instanceof FileException
            ? cause.getMessage()
            : "Cannot read " + file.toPath() + ": " + ExceptionUtils.getRootCauseMessage(cause),
        cause);
    path = file.urlEncodedPath();
  }

  // Spark 3.5 has only the other name.
  @SuppressWarnings("MissingOverride")
  public String getCondition() {
    return "FAILED_READ_FILE.NO_HINT";
  }

  @Override
  @SuppressWarnings("deprecation")
  public String getErrorClass() {
    return getCondition();
  }

  @Override
  public Map<String, String> getMessageParameters() {
    return Map.of("path", path);
  }
}
