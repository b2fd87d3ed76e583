package io.sparkragged.kernels.internal.build;

/**
 * Says that the row at hand has bad data. {@link Batch} turns it into an error or a NULL row.
 *
 * <p>It has no stack trace, which would cost far more than the row wherever many rows are bad.
 */
public final class BadRow extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadRow(String reason) {
    super(reason, null, false, false);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
