package io.sparkragged.formats.internal.arrow.read;

/** A file that is corrupt, or holds what cannot be read as it was asked for. */
public final class ArrowFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ArrowFileException(String message) {
    super(message);
  }
}
