package io.sparkragged.kernels;

/**
 * The rows of a batch are good, but their results together are too large. Nothing was allocated:
 * call the kernel again on fewer rows. A batch of one row is never refused in this way.
 */
public final class BatchTooLargeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int rowsThatFit;

  /**
   * Makes the exception that asks a caller to split its batch.
   *
   * @param rowsThatFit at least 1, and fewer than the batch has
   * @param maxBatchBytes the limit that the results would pass, for the message
   */
  public BatchTooLargeException(int rowsThatFit, long maxBatchBytes) {
    super("only the results of " + rowsThatFit + " rows fit into " + maxBatchBytes + " bytes");
    this.rowsThatFit = rowsThatFit;
  }

  /** Returns how many rows, from the first, can be run together; at least one. */
  public int rowsThatFit() {
    return rowsThatFit;
  }
}
