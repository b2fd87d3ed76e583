package io.sparkragged.benchmarks;

import io.sparkragged.benchmarks.Measurement.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs every contender once in each round, starting with a different one each time, so that a
 * machine whose speed drifts treats them all alike.
 */
record InterleavedRunner(int warmUpRounds, int rounds) {
  InterleavedRunner {
    if (warmUpRounds < 0 || rounds < 1) {
      throw new IllegalArgumentException("Give 0 or more rounds of warm-up and 1 or more counted");
    }
  }

  Measurement measure(String name, List<Contender> contenders) {
    requireEqualResults(name, contenders);
    int count = contenders.size();
    List<List<Double>> times = new ArrayList<>();
    contenders.forEach(contender -> times.add(new ArrayList<>()));
    for (int round = -warmUpRounds; round < rounds; round++) {
      for (int turn = 0; turn < count; turn++) {
        int index = Math.floorMod(round + turn, count);
        double time = contenders.get(index).time();
        if (round >= 0) {
          times.get(index).add(time);
        }
      }
    }
    return new Measurement(
        name,
        IntStream.range(0, count)
            .mapToObj(i -> new Timing(contenders.get(i), times.get(i)))
            .toList());
  }

  private static void requireEqualResults(String name, List<Contender> contenders) {
    Contender first = contenders.get(0);
    String expected = first.digest();
    for (Contender other : contenders.subList(1, contenders.size())) {
      if (!other.digest().equals(expected)) {
        throw new IllegalStateException(
            "%s: %s and %s give different results"
                .formatted(name, first.spelling(), other.spelling()));
      }
    }
  }
}
