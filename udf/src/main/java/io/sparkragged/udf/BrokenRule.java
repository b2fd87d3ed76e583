package io.sparkragged.udf;

/** A fault of a user's function, and not of its data. The engine adds the function's name. */
final class BrokenRule extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BrokenRule(String reason) {
    super(reason);
  }
}
