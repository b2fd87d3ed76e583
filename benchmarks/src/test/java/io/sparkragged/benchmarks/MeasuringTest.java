package io.sparkragged.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.benchmarks.Measurement.Timing;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MeasuringTest {
  private final StringBuilder turns = new StringBuilder();

  @Test
  void contendersTakeTurnsAndWarmUpIsNotCounted() {
    Measurement measurement =
        new InterleavedRunner(1, 2)
            .measure("sum", List.of(contender("a", "6"), contender("b", "6")));
    assertThat(turns).hasToString("ba" + "ab" + "ba");
    assertThat(measurement.timings()).allSatisfy(timing -> assertThat(timing.rounds()).hasSize(2));
  }

  @Test
  void differentResultsAreNotTimed() {
    List<Contender> contenders = List.of(contender("a", "6"), contender("b", "7"));
    assertThatThrownBy(() -> new InterleavedRunner(0, 1).measure("sum", contenders))
        .hasMessage("sum: a and b give different results");
    assertThat(turns).isEmpty();
  }

  @Test
  void aToolIsJudgedByItsBestMedian() {
    Measurement measurement =
        new Measurement(
            "sum",
            List.of(
                new Timing(contender("ours", "6"), List.of(900.0, 90.0, 100.0)),
                new Timing(contender("slow", "6"), List.of(10.0, 400.0, 400.0)),
                new Timing(contender("quick", "6"), List.of(200.0, 300.0))));
    assertThat(Report.summary(List.of(measurement))).contains("| sum | 100 | Java | 250 | 2.50× |");
  }

  @Test
  void aMissingPeerIsReportedAsSkipped(@TempDir Path empty) {
    try (Peers peers = new Peers(empty, 1, tool -> true)) {
      assertThat(peers.contenders(new Worker.Task("fill", "", "", 0), Peer.POLARS)).isEmpty();
      assertThat(peers.notes()).singleElement().asString().startsWith("Polars was skipped");
    }
  }

  private Contender contender(String spelling, String digest) {
    return new Noting("Java", spelling, digest, turns);
  }

  private record Noting(String tool, String spelling, String digest, StringBuilder turns)
      implements Contender {
    @Override
    public double time() {
      turns.append(spelling);
      return 1;
    }
  }
}
