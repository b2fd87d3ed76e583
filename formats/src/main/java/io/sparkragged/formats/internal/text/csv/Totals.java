package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.values.Notation;
import io.sparkragged.formats.internal.text.values.Numbers;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** Tells a spreadsheet's row of totals from a last row that only happens to say "total". */
final class Totals {
  private static final Pattern LABEL =
      Pattern.compile("(?i)((grand )?tota(l[es]?|al)|sum(me?|a)?|gesamt\\w*)\\h*:?");

  /** A spreadsheet adds the numbers before it rounds them for display. */
  private static final double TOLERANCE = 1e-3;

  private Totals() {}

  /**
   * Whether a file's last row has a total's label, and a number that is the sum of several above
   * it. Only the label makes this read the file again.
   */
  static boolean areIn(CsvRecord last, TextFile file, Charset charset, CsvLayout layout)
      throws IOException {
    TextOptions options = layout.dialect().options();
    String label = last.fields().stream().filter(StringUtils::isNotBlank).findFirst().orElse("");
    if (!options.flag("skipTotals").orElse(true) || !LABEL.matcher(label.strip()).matches()) {
      return false;
    }
    double[] totals = numbers(last, last.width());
    double[] sums = new double[totals.length];
    long[] counts = new long[totals.length];
    try (Reader text = Encodings.decode(file.whole(), charset, true)) {
      CsvRecordReader records = new CsvRecordReader(text, layout.dialect());
      for (CsvRecord row; (row = layout.nextRow(records, file.whole())) != null; ) {
        double[] numbers = numbers(row, last.width());
        for (int i = 0; i < numbers.length; i++) {
          sums[i] += numbers[i];
          counts[i] += numbers[i] == 0 ? 0 : 1;
        }
      }
    }
    // The sums and the counts include the last row.
    return IntStream.range(0, totals.length)
        .anyMatch(
            i ->
                counts[i] > 2
                    && Math.abs(sums[i] - 2 * totals[i]) < TOLERANCE * Math.abs(totals[i]));
  }

  /** Each cell's number under each decimal mark, and 0 for a cell that holds none. */
  private static double[] numbers(CsvRecord row, int width) {
    double[] numbers = new double[2 * width];
    for (int i = 0; i < Math.min(width, row.width()); i++) {
      String cell = StringUtils.stripToEmpty(row.cells().get(i));
      numbers[2 * i] = number(cell, Notation.DECIMAL_POINT);
      numbers[2 * i + 1] = number(cell, Notation.DECIMAL_COMMA);
    }
    return numbers;
  }

  private static double number(String cell, Notation notation) {
    double number = NumberUtils.toDouble(Numbers.canonical(cell, notation));
    return Double.isFinite(number) ? number : 0;
  }
}
