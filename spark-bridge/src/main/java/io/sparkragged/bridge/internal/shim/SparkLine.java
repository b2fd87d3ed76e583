package io.sparkragged.bridge.internal.shim;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSessionExtensions;

/**
 * A Spark line with its Scala version, such as 4.1 with 2.13. Spark's internals differ between
 * lines, so a jar works on the one that it was compiled for.
 *
 * <p>This class runs on the wrong Spark too, and so uses only what all of them have in common.
 */
public record SparkLine(String sparkVersion, String scalaVersion) {
  static final List<SparkLine> SUPPORTED =
      List.of(
          new SparkLine("3.5", "2.12"),
          new SparkLine("4.0", "2.13"),
          new SparkLine("4.1", "2.13"),
          new SparkLine("4.2", "2.13"),
          new SparkLine("4.3", "2.13"));

  private static final Optional<String> MISMATCH = compareWithRunning();

  /** Says which jar to use instead, if this one does not fit the running Spark. */
  public static Optional<String> mismatch() {
    return MISMATCH;
  }

  /** Throws if this jar does not fit the running Spark. */
  public static void check() {
    if (MISMATCH.isPresent()) {
      throw new IllegalStateException(MISMATCH.get());
    }
  }

  /**
   * Tells whether this jar fits, and otherwise makes each query fail with the reason. Spark would
   * only log an exception from an extension, and then report that our functions do not exist.
   */
  public static boolean checkOrFailQueries(SparkSessionExtensions extensions) {
    if (MISMATCH.isPresent()) {
      extensions.injectResolutionRule(
          session -> {
            throw new IllegalStateException(MISMATCH.get());
          });
    }
    return MISMATCH.isEmpty();
  }

  /** Takes whole versions, which a vendor may have added to, as in {@code 3.5.2-amzn-1}. */
  static SparkLine of(String sparkVersion, String scalaVersion) {
    return new SparkLine(majorAndMinor(sparkVersion), majorAndMinor(scalaVersion));
  }

  /** Compares the line of a jar, whose own version is given, with the running one. */
  Optional<String> mismatchWith(SparkLine running, String version) {
    if (equals(running)) {
      return Optional.empty();
    }
    String advice =
        SUPPORTED.contains(running)
            ? "use spark-ragged-%s_%s-%s-bundle.jar"
                .formatted(running.sparkVersion, running.scalaVersion, version)
            : SUPPORTED.stream()
                .map(line -> line.sparkVersion + "_" + line.scalaVersion)
                .collect(Collectors.joining(", ", "there are bundles only for ", ""));
    return Optional.of(
        "This spark-ragged jar is for %s, but runs on %s; %s.".formatted(this, running, advice));
  }

  @Override
  public String toString() {
    return "Spark " + sparkVersion + " with Scala " + scalaVersion;
  }

  private static String majorAndMinor(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }

  private static Optional<String> compareWithRunning() {
    Properties build = new Properties();
    try (InputStream file = SparkLine.class.getResourceAsStream("build.properties")) {
      // Classes that an IDE has compiled come without the file.
      if (file == null) {
        return Optional.empty();
      }
      build.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    SparkLine built = new SparkLine(build.getProperty("spark"), build.getProperty("scala"));
    try {
      SparkLine running =
          of(
              org.apache.spark.package$.MODULE$.SPARK_VERSION(),
              scala.util.Properties.versionNumberString());
      return built.mismatchWith(running, build.getProperty("version"));
    } catch (NoClassDefFoundError noSpark) {
      return Optional.of(
          "This spark-ragged jar needs " + built + "; run it with that Spark's spark-submit.");
    }
  }
}
