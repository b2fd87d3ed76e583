package io.sparkragged.internal.remote;

import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.ScanException;
import io.sparkragged.kernels.RaggedException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Why a call failed, for the client to raise as an error of its own language. */
final class CallError {
  private CallError() {}

  static Map<String, String> of(Exception failure) {
    String kind = kindOf(failure);
    // The outer exceptions of a failed query only say that a task or a stage failed.
    Throwable cause =
        kind.equals("failure")
            ? ExceptionUtils.getThrowableList(failure).stream()
                .filter(
                    link ->
                        link instanceof RaggedException
                            || link instanceof FileException
                            || link instanceof ScanException)
                .findFirst()
                .orElseGet(() -> ExceptionUtils.getRootCause(failure))
            : failure;
    return Map.of(
        "kind", kind,
        "message", Objects.requireNonNullElse(cause.getMessage(), cause.toString()),
        "trace", ExceptionUtils.getStackTrace(failure));
  }

  private static String kindOf(Exception failure) {
    if (failure instanceof FileNotFoundException) {
      return "no file";
    } else if (failure instanceof FileAlreadyExistsException
        || failure instanceof org.apache.hadoop.fs.FileAlreadyExistsException) {
      return "file exists";
    } else if (failure instanceof IOException) {
      return "file";
    }
    return failure instanceof IllegalArgumentException && !(failure instanceof RaggedException)
        ? "argument"
        : "failure";
  }
}
