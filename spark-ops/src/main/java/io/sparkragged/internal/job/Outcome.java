package io.sparkragged.internal.job;

/** How a call ended: its exit status, and the last line of standard error if there is one. */
public record Outcome(int status, String lastLine) {
  public static final int SUCCESS = 0;
  static final int FAILED_RUN = 1;
  static final int WRONG_CALL = 2;
}
