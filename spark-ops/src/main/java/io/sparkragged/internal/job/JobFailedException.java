package io.sparkragged.internal.job;

/** The data or the file system let a job down. The message is the whole report. */
final class JobFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  JobFailedException(String message) {
    super(message);
  }

  JobFailedException(String activity, Throwable cause) {
    super(activity + ": " + Failures.explain(cause), cause);
  }
}
