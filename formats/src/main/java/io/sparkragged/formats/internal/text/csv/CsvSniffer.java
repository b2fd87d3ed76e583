package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructField;

/**
 * Finds a delimited file's layout from its start.
 *
 * @param declared the user's schema without the partitions, or no fields
 */
record CsvSniffer(TextOptions options, String defaultSeparator, List<StructField> declared)
    implements Serializable {
  private static final int SAMPLE_CHARACTERS = 1 << 20;
  private static final int SAMPLE_ROWS = 200;

  /** On a tie the first wins. The comma is last, since it also occurs in numbers and prose. */
  private static final List<String> SEPARATORS = List.of("\t", ";", "|", "\u0001", ",");

  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t]*[\r\n]");

  /** The first rows that are not blank, from the header on, as one dialect cuts them. */
  private record Table(CsvDialect dialect, boolean hasTitle, List<CsvRecord> rows) {
    int width() {
      return rows.isEmpty() ? 0 : rows.get(0).width();
    }

    /** Whether the rows all have the same several cells, with none skipped above them. */
    boolean isEven() {
      return width() > 1 && evenRows() == rows.size() && !hasTitle;
    }

    long evenRows() {
      return rows.stream().filter(row -> row.width() == width()).count();
    }
  }

  CsvLayout sniff(TextFile file, Charset charset, boolean backslashEscapes) throws IOException {
    char[] start = new char[SAMPLE_CHARACTERS];
    String sample;
    try (Reader text = Encodings.decode(file.whole(), charset, options.marksFaults())) {
      sample = new String(start, 0, IOUtils.read(text, start));
    }
    Matcher hint = EXCEL_HINT.matcher(sample);
    boolean hinted = hint.lookingAt();
    int skipLines = options.get("skipLines").map(Integer::parseInt).orElse(hinted ? 1 : 0);
    IOFunction<String, Table> cut =
        separator -> table(sample, new CsvDialect(separator, backslashEscapes, options), skipLines);
    Optional<String> given =
        options
            .get("sep", "delimiter")
            .map(text -> text.replace("\\t", "\t").replace("\\u0001", "\u0001"))
            .or(() -> hinted ? Optional.of(hint.group(1)) : Optional.empty());
    return layout(file, given.isPresent() ? cut.apply(given.get()) : likeliest(cut));
  }

  private Table likeliest(IOFunction<String, Table> cut) throws IOException {
    Table best = null;
    for (String separator : SEPARATORS) {
      Table table = cut.apply(separator);
      if (table.width() > 1 && (best == null || table.evenRows() > best.evenRows())) {
        best = table;
      }
    }
    // Addresses and names in code have double colons too, so those must divide every row alike.
    Table colons = cut.apply("::");
    if (colons.isEven() && (best == null || fitsBetter(colons, best))) {
      return colons;
    } else if (best != null) {
      return best;
    }
    // A single column of names or dates has spaces too, so a space needs more evidence.
    Table spaced = spaced(cut);
    boolean convincing =
        spaced.width() > 2
            && spaced.evenRows() == spaced.rows().size()
            && spaced.rows().stream().skip(1).allMatch(CsvRecord::hasValue)
            && spaced.rows().size() > 1
            && !ValueParser.DEFAULT.isValue(String.join(" ", spaced.rows().get(1).fields()));
    return convincing || (spaced.isEven() && spaced.width() == declared.size())
        ? spaced
        : cut.apply(defaultSeparator);
  }

  /**
   * Whether the double colons separate cells that hold the other separator, as titles do commas.
   */
  private boolean fitsBetter(Table colons, Table other) {
    return colons.width() == declared.size()
        ? other.width() != declared.size() || !other.isEven()
        : other.width() != declared.size() && !other.isEven() && colons.width() > 2;
  }

  /** Two spaces stand around an empty cell, unless the rows are even without such cells. */
  private static Table spaced(IOFunction<String, Table> cut) throws IOException {
    Table single = cut.apply(" ");
    Table runs = cut.apply(CsvDialect.BLANKS);
    return runs.isEven() && !(single.isEven() && single.width() == runs.width()) ? runs : single;
  }

  private Table table(String sample, CsvDialect dialect, int skipLines) throws IOException {
    CsvRecordReader records = new CsvRecordReader(new StringReader(sample), dialect);
    List<CsvRecord> rows = new ArrayList<>();
    for (CsvRecord row; rows.size() < SAMPLE_ROWS && (row = records.next()) != null; ) {
      if (!row.isBlankFrom(0) && row.line() > skipLines) {
        rows.add(row);
      }
    }
    boolean isGiven = options.get("skipLines").isPresent() || !options.flag("header").orElse(true);
    int titles = isGiven ? 0 : TableStart.titleRows(rows);
    return new Table(dialect, titles > 0, rows.subList(titles, rows.size()));
  }

  private CsvLayout layout(TextFile file, Table table) {
    List<CsvRecord> rows = table.rows();
    if (rows.isEmpty()) {
      return new CsvLayout(table.dialect(), List.of(), 0, false, 0, 0, Set.of(), false);
    }
    CsvRecord first = rows.get(0);
    if (first.fault() != null) {
      throw CsvLayout.malformed(file, first, first.fault());
    }
    boolean hasHeader =
        options
            .flag("header")
            .orElseGet(
                () ->
                    declared.isEmpty()
                        ? HeaderDetector.requireHeader(file, rows)
                        : HeaderDetector.isHeader(
                            file, first, declared, options, table.hasTitle()));
    int width = hasHeader ? widthBelowHeader(rows) : commonestWidth(rows);
    List<String> header = hasHeader ? first.fields() : Collections.nCopies(width, "");
    boolean hasUnits =
        hasHeader && options.flag("skipUnits").orElse(true) && TableStart.hasUnits(rows);
    Set<Decoration> skipped = EnumSet.noneOf(Decoration.class);
    if (table.hasTitle()) {
      skipped.add(Decoration.TITLE);
    }
    if (hasUnits) {
      skipped.add(Decoration.UNITS);
    }
    return new CsvLayout(
        table.dialect(),
        names(header, width),
        Math.min(width, header.size()),
        hasHeader,
        rows.get(hasUnits ? 1 : 0).line() + (hasHeader ? 1 : 0),
        Long.MAX_VALUE,
        skipped,
        first.text().charAt(0) == table.dialect().settings().getFormat().getQuote());
  }

  /** The first row may be the malformed one. On a tie the schema decides, and then the order. */
  private int commonestWidth(List<CsvRecord> rows) {
    List<Integer> widths = TableStart.commonestWidths(rows, 1);
    return widths.contains(declared.size()) ? declared.size() : widths.get(0);
  }

  /** Some programs end only the header, or only the rows, with a separator. */
  private static int widthBelowHeader(List<CsvRecord> rows) {
    int header = rows.get(0).width();
    int width = rows.get(Math.min(1, rows.size() - 1)).width();
    boolean even = rows.stream().skip(1).allMatch(row -> row.width() == width);
    boolean restIsBlank = rows.stream().allMatch(row -> row.isBlankFrom(Math.min(width, header)));
    return even && restIsBlank ? width : header;
  }

  private static List<String> names(List<String> header, int width) {
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<String> names = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String given = i < header.size() ? header.get(i).replaceAll("^[\\h\\v]+|[\\h\\v]+$", "") : "";
      String name = StringUtils.defaultIfEmpty(given, CsvLayout.defaultName(i));
      while (!taken.add(name)) {
        name += "_" + i;
      }
      names.add(name);
    }
    return names;
  }
}
