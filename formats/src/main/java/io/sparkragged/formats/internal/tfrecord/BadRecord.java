package io.sparkragged.formats.internal.tfrecord;

/** What is wrong with a record, from code that does not know where the record lies. */
final class BadRecord extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final String reason;

  BadRecord(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
