package io.sparkragged.kernels;

/** Bad data in one row of a kernel's input, or a result for that row that is past a limit. */
public class RaggedException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final int row;

  /**
   * Makes the exception that a kernel or a UDF throws for bad data.
   *
   * @param message the offending value and the bound that it broke
   * @param row the position of the first bad row in its batch, from 0
   */
  public RaggedException(String message, int row) {
    super(message);
    this.row = row;
  }

  /** Returns the position of the row in its batch. All rows before it were good. */
  public int row() {
    return row;
  }
}
