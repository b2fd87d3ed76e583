package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.FileException;

/** A file that is corrupt, or holds what cannot be read as it was asked for. */
public final class ArrowFileException extends FileException {
  private static final long serialVersionUID = 1L;

  ArrowFileException(String message, boolean damage) {
    super(message, damage);
  }
}
