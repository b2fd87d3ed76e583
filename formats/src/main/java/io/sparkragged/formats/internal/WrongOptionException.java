package io.sparkragged.formats.internal;

/** A misspelt option or a wrong value of one, for which the call is to blame and not the data. */
public final class WrongOptionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  WrongOptionException(String message) {
    super(message);
  }
}
