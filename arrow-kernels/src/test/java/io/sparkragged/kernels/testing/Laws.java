package io.sparkragged.kernels.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks random draws against the chances that they are said to have. */
public final class Laws {
  /** A fair count is this many standard deviations off once in about two million. */
  private static final double DEVIATIONS = 5;

  private Laws() {}

  /** Checks how often each outcome occurs, and that there is no other. */
  public static <T> void assertShares(List<? extends T> outcomes, Map<T, Double> chances) {
    Map<T, Integer> counts = new HashMap<>();
    outcomes.forEach(outcome -> counts.merge(outcome, 1, Integer::sum));
    assertThat(chances.keySet()).containsAll(counts.keySet());
    chances.forEach(
        (outcome, chance) -> {
          double mean = outcomes.size() * chance;
          double margin = DEVIATIONS * Math.sqrt(mean * (1 - chance));
          assertThat((double) counts.getOrDefault(outcome, 0))
              .as("the count of %s", outcome)
              .isBetween(mean - margin, mean + margin);
        });
  }

  /** Checks that there are {@code kinds} outcomes, which are all as likely. */
  public static void assertEven(List<?> outcomes, int kinds) {
    Map<Object, Double> chances = new HashMap<>();
    outcomes.forEach(outcome -> chances.put(outcome, 1.0 / kinds));
    assertThat(chances).hasSize(kinds);
    assertShares(outcomes, chances);
  }
}
