package io.sparkragged.kernels.internal.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sparkragged.kernels.testing.Laws;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeededRandomTest {
  @Test
  void drawsNeverChange() {
    // The first number of SplitMix64 from the state 0, as published.
    assertThat(new SeededRandom().nextLong()).isEqualTo(0xE220A8397B1DCDAFL);
    SeededRandom random = new SeededRandom(99);
    random.reset(1);
    assertThat(random.nextLong()).isEqualTo(-4616330145664149646L);
    assertThat(random.nextLong(1000)).isEqualTo(372);
    assertThat(random.nextLong(-5)).isEqualTo(8084911050856847524L);
    assertThat(random.nextDouble()).isEqualTo(0.9541167159066205);
  }

  /** Without redraws, one remainder would come twice as often as the others. */
  @Test
  void aBoundNearTheEndOfTheLongsIsUnbiased() {
    SeededRandom random = new SeededRandom(1);
    Laws.assertEven(
        Stream.generate(() -> Long.remainderUnsigned(random.nextLong(3L << 62), 3))
            .limit(3000)
            .toList(),
        3);
    assertThatIllegalArgumentException().isThrownBy(() -> random.nextLong(0));
  }

  @Test
  void neighbouringSeedsShareNothing() {
    List<List<Long>> pairs = new ArrayList<>();
    Set<Long> all = new HashSet<>();
    for (long seed = 0; seed < 5000; seed++) {
      pairs.add(
          List.of(new SeededRandom(seed).nextLong(4), new SeededRandom(seed + 1).nextLong(4)));
      SeededRandom random = new SeededRandom(seed);
      all.addAll(List.of(random.nextLong(), random.nextLong(), random.nextLong()));
    }
    Laws.assertEven(pairs, 16);
    assertThat(all).hasSize(15_000);
  }
}
