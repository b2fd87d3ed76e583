package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.FileException;

/** Thrown when an Arrow file is corrupt or cannot be read with the requested schema. */
public final class ArrowFileException extends FileException {
  private static final long serialVersionUID = 1L;

  ArrowFileException(String message, boolean damage) {
    super(message, damage);
  }
}
