package io.sparkragged.internal.job;

/** The command line asks for something that cannot be done. The message is the whole report. */
final class WrongCallException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongCallException(String message) {
    super(message);
  }

  WrongCallException(String option, Exception cause) {
    super(option + ": " + Failures.explain(cause), cause);
  }
}
