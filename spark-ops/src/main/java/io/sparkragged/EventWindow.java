package io.sparkragged;

import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TimeSpan;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which of its key's events a row gets from {@link EventLog#history} or {@link EventLog#future},
 * and what their lists are called.
 *
 * <pre>{@code
 * EventWindow.of(50).within(Duration.ofDays(30))
 * }</pre>
 *
 * <p>Instances are immutable. Wrong arguments throw {@link IllegalArgumentException}.
 */
public final class EventWindow {
  private static final Checks CHECKS = new Checks("EventLog");

  final int maxLength;
  final @Nullable TimeSpan within;
  final boolean inclusive;
  final @Nullable String prefix;

  private EventWindow(
      int maxLength, @Nullable TimeSpan within, boolean inclusive, @Nullable String prefix) {
    this.maxLength = maxLength;
    this.within = within;
    this.inclusive = inclusive;
    this.prefix = prefix;
  }

  /** Takes the {@code maxLength} events that are nearest to the row's time. */
  public static EventWindow of(int maxLength) {
    if (maxLength < 0) {
      throw CHECKS.refusal("the maximum length is " + maxLength + " but must be at least 0");
    }
    return new EventWindow(maxLength, null, false, null);
  }

  /**
   * For dates and timestamps, keeps a history to the times from {@code at - distance} on, and a
   * future to those before {@code at + distance}. A day has 24 hours in any time zone.
   */
  public EventWindow within(Duration distance) {
    return new EventWindow(maxLength, TimeSpan.of(distance, CHECKS), inclusive, prefix);
  }

  /** Does the same for times that are numbers. */
  public EventWindow within(Number distance) {
    return new EventWindow(maxLength, TimeSpan.of(distance, CHECKS), inclusive, prefix);
  }

  /** Adds the events at the row's own time to a history. A future always has them. */
  public EventWindow inclusive() {
    return new EventWindow(maxLength, within, true, prefix);
  }

  /** Starts each list's name with this, and not with {@code history_} or {@code future_}. */
  public EventWindow prefix(String prefix) {
    return new EventWindow(maxLength, within, inclusive, Objects.requireNonNull(prefix));
  }
}
