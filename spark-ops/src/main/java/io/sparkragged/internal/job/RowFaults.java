package io.sparkragged.internal.job;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.kernels.RaggedException;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskKilledException;
import org.jspecify.annotations.Nullable;

/** Tells the failures that one row's data causes from those of the run. */
enum RowFaults implements Attempt.Judge {
  JUDGE;

  private static final List<Class<?>> OF_THE_RUN =
      List.of(
          Error.class,
          OutOfMemoryException.class,
          InterruptedException.class,
          TaskKilledException.class,
          CancellationException.class,
          IllegalStateException.class);

  /** Takes a failure of an expression, which has few causes but its row. */
  @Override
  public @Nullable String faultOf(Exception failure) {
    return ExceptionUtils.getThrowableList(failure).stream().anyMatch(RowFaults::isOfTheRun)
        ? null
        : StringUtils.removeEnd(Failures.explain(failure), ".");
  }

  /** Takes any failure of a job, and so asks for a sign that a row caused it. */
  static boolean isPlainlyOfRow(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    return chain.stream().noneMatch(RowFaults::isOfTheRun)
        && chain.stream()
            .anyMatch(
                cause ->
                    cause instanceof RaggedException
                        || (cause instanceof TextException text && text.isOfOneValue())
                        // SQL's classes of data exceptions and of raise_error.
                        || sqlState(cause).matches("22...|P0001"));
  }

  private static boolean isOfTheRun(Throwable cause) {
    if (cause instanceof IOException) {
      // Parsers of text in memory throw these.
      return !(cause instanceof JsonProcessingException
          || cause instanceof CharacterCodingException
          || cause instanceof CharConversionException);
    }
    return OF_THE_RUN.stream().anyMatch(type -> type.isInstance(cause))
        || (cause instanceof TextException text && !text.isOfOneValue())
        || sqlState(cause).startsWith("XX");
  }

  private static String sqlState(Throwable cause) {
    return cause instanceof SparkThrowable known
        ? Objects.requireNonNullElse(known.getSqlState(), "")
        : "";
  }
}
