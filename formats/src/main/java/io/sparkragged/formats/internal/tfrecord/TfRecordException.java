package io.sparkragged.formats.internal.tfrecord;

/** A file that cannot be read, or a row that cannot be written. The message says which and why. */
public final class TfRecordException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  TfRecordException(String message) {
    super(TfRecordFileFormat.NAME + ": " + message);
  }
}
