package io.sparkragged.benchmarks;

import io.sparkragged.benchmarks.Measurement.Timing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Measurements as Markdown: each tool's best against the library, then every contender. */
final class Report {
  private Report() {}

  static String markdown(List<Measurement> measurements) {
    StringBuilder summary =
        new StringBuilder("| workload | spark-ragged, ms | against | its best, ms | speed-up |\n")
            .append("|---|--:|---|--:|--:|\n");
    StringBuilder details =
        new StringBuilder("| workload | spelling | median, ms | fastest to slowest |\n")
            .append("|---|---|--:|--:|\n");
    for (Measurement measurement : measurements) {
      List<Timing> timings = measurement.timings();
      double ours = timings.get(0).median();
      bestOfEachTool(timings.subList(1, timings.size()))
          .forEach(
              (tool, best) ->
                  summary.append(
                      String.format(
                          Locale.ROOT,
                          "| %s | %.0f | %s | %.0f | %.2f× |\n",
                          measurement.name(),
                          ours,
                          tool,
                          best,
                          best / ours)));
      for (Timing timing : timings) {
        details.append(
            String.format(
                Locale.ROOT,
                "| %s | `%s` | %.0f | %.0f–%.0f |\n",
                measurement.name(),
                timing.contender().spelling(),
                timing.median(),
                timing.fastest(),
                timing.slowest()));
      }
    }
    return summary + "\n" + details;
  }

  private static Map<String, Double> bestOfEachTool(List<Timing> timings) {
    Map<String, Double> best = new LinkedHashMap<>();
    timings.forEach(timing -> best.merge(timing.contender().tool(), timing.median(), Math::min));
    return best;
  }
}
