package io.sparkragged.udf.internal.function;

/** Refuses a call at analysis. The engine adds the function's name. */
public final class WrongCall extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public WrongCall(String reason) {
    super(reason);
  }
}
