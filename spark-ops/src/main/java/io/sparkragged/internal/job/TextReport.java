package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;

import io.sparkragged.internal.job.Lengths.Bar;
import io.sparkragged.internal.job.Lengths.Fit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@link Description} for a terminal, in plain ASCII but for the columns' names. */
final class TextReport {
  private static final int LONGEST_BAR = 40;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private TextReport() {}

  static String of(Description description, List<Integer> candidates) {
    return description.columns().stream()
        .map(lengths -> String.join("\n", lines(lengths, candidates)) + "\n")
        .collect(joining("\n"));
  }

  private static List<String> lines(Lengths lengths, List<Integer> candidates) {
    List<String> lines = new ArrayList<>();
    lines.add(printable(lengths.column + ": " + lengths.type));
    lines.add(
        format(
            "  rows %,d, NULL %s, empty %s, entries %,d",
            lengths.rows(),
            countAndShare(lengths.nulls(), lengths.rows()),
            countAndShare(lengths.empties(), lengths.rows()),
            lengths.entries()));
    if (lengths.hasLists()) {
      String percentiles =
          Lengths.PERCENTILES.stream()
              .map(percent -> format("p%d %d", percent, lengths.percentile(percent)))
              .collect(joining(", "));
      lines.add(
          format(
              "  length: min %d, %s, max %d, mean %.1f",
              lengths.shortest(), percentiles, lengths.longest(), lengths.mean()));
      addHistogram(lines, lengths.histogram());
    }
    addFits(lines, lengths.fits(candidates));
    return lines;
  }

  private static void addHistogram(List<String> lines, List<Bar> bars) {
    long most = bars.stream().mapToLong(Bar::rows).max().orElseThrow();
    lines.add("");
    lines.add(format("  %13s  %11s", "length", "rows"));
    for (Bar bar : bars) {
      String range = bar.from() + (bar.to() > bar.from() ? "-" + bar.to() : "");
      // Rounding up keeps a single row from looking like none.
      String marks = "#".repeat((int) Math.ceil(LONGEST_BAR * Lengths.share(bar.rows(), most)));
      lines.add(format("  %13s  %,11d  %s", range, bar.rows(), marks).stripTrailing());
    }
  }

  private static void addFits(List<String> lines, List<Fit> fits) {
    if (fits.isEmpty()) {
      return;
    }
    lines.add("");
    lines.add(fitLine("at length", "rows cut", "entries cut", "padding"));
    for (Fit fit : fits) {
      lines.add(
          fitLine(
              String.valueOf(fit.length()),
              percent(fit.rowsCut()),
              percent(fit.entriesCut()),
              percent(fit.padding())));
    }
  }

  private static String fitLine(String length, String rowsCut, String entriesCut, String padding) {
    return format("  %13s  %11s  %11s  %8s", length, rowsCut, entriesCut, padding);
  }

  private static String countAndShare(long part, long whole) {
    return format("%,d (%s)", part, percent(Lengths.share(part, whole)));
  }

  /** Only none is shown as 0.0%, and only all as 100.0%. */
  private static String percent(double share) {
    if (share > 0 && share < 0.001) {
      return "<0.1%";
    }
    return share > 0.999 && share < 1 ? ">99.9%" : format("%.1f%%", 100 * share);
  }

  /** A name comes from the data, and must not be able to steer the terminal. */
  private static String printable(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            control ->
                Matcher.quoteReplacement(format("\\x%02x", (int) control.group().charAt(0))));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static String format(String template, Object... values) {
    return String.format(Locale.ROOT, template, values);
  }
}
