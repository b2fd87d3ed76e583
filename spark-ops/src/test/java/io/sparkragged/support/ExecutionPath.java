package io.sparkragged.support;

/** The ways in which rows reach a kernel, which must all give one result. */
public enum ExecutionPath {
  /** The batch operator takes the scan's column vectors. */
  PARQUET_SCAN,
  /** The batch operator gathers rows. */
  SHUFFLED_ROWS,
  /** No batch operator: {@code spark.ragged.vectorized} is false. */
  ROW_AT_A_TIME;

  public boolean isVectorized() {
    return this != ROW_AT_A_TIME;
  }
}
