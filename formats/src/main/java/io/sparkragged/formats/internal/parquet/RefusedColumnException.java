package io.sparkragged.formats.internal.parquet;

import io.sparkragged.formats.internal.FileException;

/** A sound file has a column that cannot be read. */
final class RefusedColumnException extends FileException {
  private static final long serialVersionUID = 1L;

  RefusedColumnException(String file, String column, String reason) {
    super("Cannot read %s: column '%s' %s".formatted(file, column, reason), false);
  }
}
