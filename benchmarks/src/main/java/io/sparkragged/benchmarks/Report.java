package io.sparkragged.benchmarks;

import io.sparkragged.benchmarks.Measurement.Timing;
import java.util.List;
import java.util.Locale;

/** Measurements as Markdown. */
final class Report {
  static final String DETAILS_HEADING =
      """
      | workload | tool | spelling | median, ms | fastest to slowest | time over ours | MB |
      |---|---|---|--:|--:|--:|--:|
      """;

  private static final String SUMMARY_HEADING =
      """
      | workload | spark-ragged, ms | against | its best, ms | its time over ours | our MB over its |
      |---|--:|---|--:|--:|--:|
      """;

  private Report() {}

  /** A row under {@link #DETAILS_HEADING} for every contender. */
  static String details(Measurement measurement) {
    StringBuilder rows = new StringBuilder();
    for (Timing timing : measurement.timings()) {
      rows.append(
          row(
              measurement.name(),
              timing.tool(),
              "`" + timing.spelling().replace("|", "\\|") + "`",
              milliseconds(timing.median()),
              milliseconds(timing.fastest()) + "–" + milliseconds(timing.slowest()),
              ratio(timing.median(), measurement.ours().median()),
              timing.bytes().isEmpty() ? "" : format("%.1f", timing.bytes().getAsLong() / 1e6)));
    }
    return rows.toString();
  }

  /** Each tool's best against the library. */
  static String summary(List<Measurement> measurements) {
    StringBuilder table = new StringBuilder(SUMMARY_HEADING);
    for (Measurement measurement : measurements) {
      Timing ours = measurement.ours();
      for (Timing peer : measurement.bestOfEachPeer()) {
        boolean sized = ours.bytes().isPresent() && peer.bytes().isPresent();
        table.append(
            row(
                measurement.name(),
                milliseconds(ours.median()),
                peer.tool(),
                milliseconds(peer.median()),
                ratio(peer.median(), ours.median()),
                sized
                    ? ratio((double) ours.bytes().getAsLong(), (double) peer.bytes().getAsLong())
                    : ""));
      }
    }
    return table.toString();
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }

  private static String milliseconds(double time) {
    return time < 100 ? format("%.2f", time) : format("%.0f", time);
  }

  private static String ratio(double dividend, double divisor) {
    return format("%.2f×", dividend / divisor);
  }

  @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are no dependency.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
