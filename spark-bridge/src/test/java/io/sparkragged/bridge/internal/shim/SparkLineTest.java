package io.sparkragged.bridge.internal.shim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SparkLineTest {
  private static final SparkLine BUILT = new SparkLine("4.1", "2.13");

  @Test
  void anyReleaseOfTheLineFits() {
    assertThat(BUILT.mismatchWith(SparkLine.of("4.1.0-amzn-1", "2.13.17"), "1.0")).isEmpty();
  }

  @Test
  void anotherLineIsToldItsBundle() {
    assertThat(BUILT.mismatchWith(SparkLine.of("3.5.10", "2.12.18"), "1.0"))
        .hasValue(
            "This spark-ragged jar is for Spark 4.1 with Scala 2.13, but runs on Spark 3.5 with"
                + " Scala 2.12; use spark-ragged-3.5_2.12-1.0-bundle.jar.");
  }

  @Test
  void aLineWithoutABundleIsToldTheOthers() {
    for (SparkLine running :
        new SparkLine[] {SparkLine.of("4.10.0", "2.13.18"), SparkLine.of("3.5.1", "2.13.8")}) {
      assertThat(BUILT.mismatchWith(running, "1.0").orElseThrow())
          .contains("runs on " + running + "; there are bundles only for 3.5_2.12, 4.0_2.13");
    }
  }

  @Test
  void theSupportedLinesAreTheBuildsProfiles() throws IOException {
    String pom = Files.readString(Path.of("../pom.xml"));
    assertThat(Pattern.compile("<id>spark-(.*)</id>").matcher(pom).results().map(id -> id.group(1)))
        .isEqualTo(SparkLine.SUPPORTED.stream().map(SparkLine::sparkVersion).toList());
  }
}
