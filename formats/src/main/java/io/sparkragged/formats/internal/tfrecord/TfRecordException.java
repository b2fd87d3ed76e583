package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.formats.internal.FileException;

/** A file that cannot be read, or a row that cannot be written. The message says which and why. */
public final class TfRecordException extends FileException {
  private static final long serialVersionUID = 1L;

  TfRecordException(String message) {
    this(message, false);
  }

  TfRecordException(String message, boolean damage) {
    super(TfRecordFileFormat.NAME + ": " + message, damage);
  }
}
