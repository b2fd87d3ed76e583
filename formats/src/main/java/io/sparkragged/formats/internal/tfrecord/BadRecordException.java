package io.sparkragged.formats.internal.tfrecord;

/** An error in one record. {@link RecordReader} adds the file and the position. */
final class BadRecordException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final String reason;
  final boolean damage;

  private BadRecordException(String reason, boolean damage) {
    super(reason, null, false, false);
    this.reason = reason;
    this.damage = damage;
  }

  static BadRecordException corrupt(String reason) {
    return new BadRecordException(reason, true);
  }

  /** Returns the error for a valid record that does not fit the schema or exceeds a limit. */
  static BadRecordException refused(String reason) {
    return new BadRecordException(reason, false);
  }
}
