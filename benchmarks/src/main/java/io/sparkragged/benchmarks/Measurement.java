package io.sparkragged.benchmarks;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;

/** The times of one workload's contenders, the library's first. */
record Measurement(String name, List<Timing> timings) {
  Timing ours() {
    return timings.get(0);
  }

  /** The fastest contender of each other tool. */
  List<Timing> bestOfEachPeer() {
    Map<String, Timing> best = new LinkedHashMap<>();
    for (Timing timing : timings.subList(1, timings.size())) {
      best.merge(timing.tool(), timing, BinaryOperator.minBy(Comparator.comparing(Timing::median)));
    }
    return List.copyOf(best.values());
  }

  /** A contender's time in each counted round, in milliseconds, and its {@link Contender#bytes}. */
  record Timing(String tool, String spelling, List<Double> rounds, OptionalLong bytes) {
    Timing {
      rounds = rounds.stream().sorted().toList();
    }

    Timing(Contender contender, List<Double> rounds) {
      this(contender.tool(), contender.spelling(), rounds, contender.bytes());
    }

    double median() {
      return (rounds.get((rounds.size() - 1) / 2) + rounds.get(rounds.size() / 2)) / 2;
    }

    double fastest() {
      return rounds.get(0);
    }

    double slowest() {
      return rounds.get(rounds.size() - 1);
    }
  }
}
