package io.sparkragged.benchmarks;

import java.util.List;

/** The times of one workload's contenders, the library's first. */
record Measurement(String name, List<Timing> timings) {
  /** A contender's time in each counted round, in milliseconds. */
  record Timing(Contender contender, List<Double> rounds) {
    Timing {
      rounds = rounds.stream().sorted().toList();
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
