package io.sparkragged.formats.internal;

/**
 * A failure of one of our data sources, which knows whether the file's bytes are to blame. PySpark
 * shows the message of an IllegalArgumentException first, but not that of any RuntimeException.
 */
public abstract class FileException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final boolean damage;

  protected FileException(String message, boolean damage) {
    super(message);
    this.damage = damage;
  }

  /** Tells whether {@code ignoreCorruptFiles} may pass over a failure. */
  public static boolean isDamage(Throwable failure) {
    return failure instanceof FileException ours && ours.damage;
  }
}
