package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.types.StructField;

/** Finds a delimited file's separator and header from its start. */
final class CsvSniffer implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int SAMPLE_CHARACTERS = 1 << 20;
  private static final int SAMPLE_ROWS = 200;

  /** On a tie the comma loses, as it is the one that also stands in numbers and prose. */
  private static final List<String> SEPARATORS = List.of("\t", ";", "|", "\u0001", ",");

  private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=(.)\"?[,;\t]*[\r\n]");

  private final TextOptions options;
  private final String defaultSeparator;
  private final List<StructField> declared;

  CsvSniffer(TextOptions options, String defaultSeparator, List<StructField> declared) {
    this.options = options;
    this.defaultSeparator = defaultSeparator;
    this.declared = declared;
  }

  CsvLayout sniff(TextFile file, Charset charset, char escape) throws IOException {
    char[] start = new char[SAMPLE_CHARACTERS];
    String sample;
    try (Reader text = Encodings.text(file, charset, options)) {
      sample = new String(start, 0, IOUtils.read(text, start));
    }
    Matcher hint = EXCEL_HINT.matcher(sample);
    boolean hinted = hint.lookingAt();
    int skippedLines = options.get("skipLines").map(Integer::parseInt).orElse(hinted ? 1 : 0);
    Table table =
        options
            .get("sep", "delimiter")
            .map(given -> given.replace("\\t", "\t").replace("\\u0001", "\u0001"))
            .or(() -> hinted ? Optional.of(hint.group(1)) : Optional.empty())
            .map(separator -> table(sample, separator, escape, skippedLines))
            .orElseGet(() -> likeliest(sample, escape, skippedLines));
    return layout(file, charset, table);
  }

  private Table likeliest(String sample, char escape, int skippedLines) {
    Optional<Table> best =
        SEPARATORS.stream()
            .map(separator -> table(sample, separator, escape, skippedLines))
            .filter(table -> table.width() > 1)
            .reduce((first, second) -> second.evenRows() > first.evenRows() ? second : first);
    if (best.isPresent()) {
      return best.get();
    }
    // One column of names or dates has spaces too, so these need more evidence.
    Table spaced = table(sample, " ", escape, skippedLines);
    boolean convincing =
        spaced.width() > 2
            && spaced.evenRows() == spaced.rows().size()
            && spaced.rows().stream().skip(1).allMatch(CsvSniffer::hasValue)
            && spaced.rows().size() > 1
            && !Spellings.USUAL.isValue(String.join(" ", spaced.rows().get(1).fields()));
    return convincing ? spaced : table(sample, defaultSeparator, escape, skippedLines);
  }

  private Table table(String sample, String separator, char escape, int skippedLines) {
    Dialect dialect = Dialect.of(separator, escape, options);
    CsvScanner scanner = new CsvScanner(new StringReader(sample), dialect, SAMPLE_CHARACTERS);
    List<Line> rows = new ArrayList<>();
    int skipped = 0;
    try {
      for (Line line = scanner.next();
          line != null && rows.size() < SAMPLE_ROWS;
          line = scanner.next()) {
        if (line.isBlank()) {
          continue;
        }
        if (line.number() <= skippedLines) {
          skipped++;
        } else {
          rows.add(line);
        }
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    boolean told = options.get("skipLines").isPresent() || !options.flag("header").orElse(true);
    int titles = told ? 0 : Titles.count(rows);
    return new Table(dialect, skipped + titles, titles > 0, rows.subList(titles, rows.size()));
  }

  private CsvLayout layout(TextFile file, Charset charset, Table table) {
    List<Line> rows = table.rows();
    if (rows.isEmpty()) {
      return new CsvLayout(
          charset.name(), table.dialect(), List.of(), 0, false, table.skipped(), false, false);
    }
    Line first = rows.get(0);
    if (first.fault() != null) {
      throw CsvSurvey.malformed(file, first, table.dialect(), first.fault());
    }
    boolean hasHeader =
        options
            .flag("header")
            .orElseGet(
                () ->
                    FirstRow.isHeader(file, rows, declared, Spellings.of(options), table.titled()));
    int width = hasHeader ? rowWidth(rows) : commonestWidth(rows);
    List<String> header = hasHeader ? first.fields() : Collections.nCopies(width, "");
    return new CsvLayout(
        charset.name(),
        table.dialect(),
        names(header, width),
        Math.min(width, header.size()),
        hasHeader,
        table.skipped() + (hasHeader ? 1 : 0),
        table.titled(),
        first.startsQuoted());
  }

  /** The first row may be the malformed one. On a tie the schema decides, and then the order. */
  private int commonestWidth(List<Line> rows) {
    Map<Integer, Integer> votes = new LinkedHashMap<>();
    rows.stream()
        .filter(row -> row.width() > 0)
        .forEach(row -> votes.merge(row.width(), 2, Integer::sum));
    votes.computeIfPresent(declared.size(), (width, count) -> count + 1);
    return Collections.max(votes.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** Some programs end only the header, or only the rows, with a separator. */
  private static int rowWidth(List<Line> rows) {
    Line header = rows.get(0);
    int width = rows.get(Math.min(1, rows.size() - 1)).width();
    boolean even = rows.stream().skip(1).allMatch(row -> row.width() == width);
    int shared = Math.min(width, header.width());
    boolean restIsBlank =
        rows.stream().flatMap(row -> row.fields().stream().skip(shared)).allMatch(String::isBlank);
    return even && restIsBlank ? width : header.width();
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

  static boolean hasValue(Line row) {
    return row.fields().stream().anyMatch(Spellings.USUAL::isValue);
  }

  /** The sample's rows from the header on, as one dialect cuts them. */
  private record Table(Dialect dialect, int skipped, boolean titled, List<Line> rows) {
    int width() {
      return rows.isEmpty() ? 0 : rows.get(0).width();
    }

    long evenRows() {
      return rows.stream().filter(row -> row.width() == width()).count();
    }
  }
}
