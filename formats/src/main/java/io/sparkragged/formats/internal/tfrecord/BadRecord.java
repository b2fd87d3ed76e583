package io.sparkragged.formats.internal.tfrecord;

/** What is wrong with a record, from code that does not know where the record lies. */
final class BadRecord extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final String reason;
  final boolean damage;

  private BadRecord(String reason, boolean damage) {
    super(reason, null, false, false);
    this.reason = reason;
    this.damage = damage;
  }

  static BadRecord corrupt(String reason) {
    return new BadRecord(reason, true);
  }

  /** For what a valid file may hold, but the schema or a limit does not allow. */
  static BadRecord refused(String reason) {
    return new BadRecord(reason, false);
  }
}
