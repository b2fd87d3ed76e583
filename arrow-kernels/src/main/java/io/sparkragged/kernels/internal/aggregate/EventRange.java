package io.sparkragged.kernels.internal.aggregate;

import java.io.Serializable;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Which of its key's events a row gets.
 *
 * @param maxLength how many of the events nearest to the row's time
 * @param within how far from the row's time they may lie, in the units in which the time is stored.
 *     An event at just that distance is in a history, but not in a future.
 */
public record EventRange(Direction direction, int maxLength, @Nullable BigDecimal within)
    implements Serializable {
  /** On which side of a row's time the events lie. */
  public enum Direction {
    BEFORE,
    AT_OR_BEFORE,
    AT_OR_AFTER;

    /** Returns the word that messages call the operation by. */
    public String operation() {
      return this == AT_OR_AFTER ? "future" : "history";
    }
  }

  public boolean looksAhead() {
    return direction == Direction.AT_OR_AFTER;
  }
}
