package io.sparkragged.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PairingTest {
  @Test
  void pairsAllRowsExactlyWhenSomePermutationDoes() {
    Random random = new Random(1);
    Set<Boolean> outcomes = new HashSet<>();
    for (int round = 0; round < 2000; round++) {
      int size = 1 + random.nextInt(6);
      int[] matches = random.ints(size, 0, 1 << size).toArray();
      Pairing pairing =
          new Pairing(
              new int[size], new int[size], (one, other) -> (matches[one] >> other & 1) == 1);
      boolean possible = canPair(matches, 0, 0);
      assertThat(pairing.firstUnpairedExpected() < 0).isEqualTo(possible);
      assertThat(pairing.unpairedActual().isEmpty()).isEqualTo(possible);
      outcomes.add(possible);
    }
    assertThat(outcomes).hasSize(2);
  }

  private static boolean canPair(int[] matches, int row, int taken) {
    return row == matches.length
        || IntStream.range(0, matches.length)
            .filter(other -> ((matches[row] & ~taken) >> other & 1) == 1)
            .anyMatch(other -> canPair(matches, row + 1, taken | 1 << other));
  }
}
