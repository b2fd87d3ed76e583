package io.sparkragged.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.internal.text.CsvScanner.Line;
import io.sparkragged.internal.text.CsvScanner.LineEnd;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks every row of a delimited file, and gathers what its cells say about the columns' types. A
 * sample would not do: a log in order of time can leave its dates ambiguous for twelve days.
 */
final class CsvSurvey implements Serializable {
  private static final long serialVersionUID = 1;

  final CsvLayout layout;
  final List<ColumnSurvey> columns;
  boolean hasQuotedLineBreaks;
  boolean hasBlankRows;
  boolean hasPadding;
  final Set<LineEnd> lineEnds = EnumSet.noneOf(LineEnd.class);

  /** False if this is a part of a file, and something in it takes a look at the whole. */
  boolean conclusive = true;

  private CsvSurvey(CsvLayout layout) {
    this.layout = layout;
    this.columns = layout.names().stream().map(name -> new ColumnSurvey()).toList();
  }

  static CsvSurvey ofFile(TextFile file, CsvSniffer sniffer, TextOptions options)
      throws IOException {
    Charset charset = UTF_8;
    try {
      charset = Encodings.of(file, options);
      return ofFile(file, charset, sniffer, options);
    } catch (CharacterCodingException undecodable) {
      throw Encodings.failure(file, charset);
    } catch (IOException failure) {
      throw new TextException("Cannot read " + file + ": " + failure.getMessage());
    }
  }

  /** Surveys the lines in a range of a UTF-8 file, on the bet that each is a whole record. */
  static CsvSurvey ofPart(TextFile file, CsvLayout layout, long from, long to, TextOptions options)
      throws IOException {
    CsvSurvey survey = new CsvSurvey(layout);
    try (Reader text = file.readLines(from, to)) {
      int leadingRows = from == 0 ? layout.leadingRows() : 0;
      survey.conclusive =
          survey.scan(text, leadingRows, options) == null && !survey.hasQuotedLineBreaks;
    } catch (CharacterCodingException otherEncoding) {
      survey.conclusive = false;
    }
    return survey;
  }

  void addAll(CsvSurvey other) {
    conclusive &= other.conclusive;
    hasBlankRows |= other.hasBlankRows;
    hasPadding |= other.hasPadding;
    lineEnds.addAll(other.lineEnds);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).addAll(other.columns.get(i));
    }
  }

  static TextException malformed(TextFile file, Line line, Dialect dialect, int width) {
    String fault =
        line.fault() != null
            ? line.fault() + "; mend it, or give --read-option quote= if quotes mean nothing here"
            : ("has %d %s where the header has %d; mend it, or give --read-option sep=CHARACTER,"
                    + " skipLines=N or mode=DROPMALFORMED")
                .formatted(line.width(), line.width() == 1 ? "field" : "fields", width);
    String text = TextException.quote(String.join(dialect.separator(), line.fields()));
    return new TextException("In %s, line %d, %s, %s".formatted(file, line.number(), text, fault));
  }

  /** Most programs double a quote inside quotes, but Spark and MySQL put a backslash before it. */
  private static CsvSurvey ofFile(
      TextFile file, Charset charset, CsvSniffer sniffer, TextOptions options) throws IOException {
    CsvSurvey doubled = new CsvSurvey(sniffer.sniff(file, charset, '"'));
    Line bad = doubled.scan(file, options);
    if (bad == null) {
      return doubled;
    }
    if (bad.fields().stream().anyMatch(field -> field.contains("\\"))) {
      CsvSurvey escaped = new CsvSurvey(sniffer.sniff(file, charset, '\\'));
      if (escaped.scan(file, options) == null) {
        return escaped;
      }
    }
    throw malformed(file, bad, doubled.layout.dialect(), doubled.layout.named());
  }

  private @Nullable Line scan(TextFile file, TextOptions options) throws IOException {
    try (Reader text = file.read(Charset.forName(layout.encoding()))) {
      return scan(text, layout.leadingRows(), options);
    }
  }

  /** Returns the first malformed row, unless the options tolerate those. */
  private @Nullable Line scan(Reader text, int leadingRows, TextOptions options)
      throws IOException {
    Spellings spellings = Spellings.of(options);
    boolean failsFast = options.failsFast();
    CsvScanner scanner = new CsvScanner(text, layout.dialect());
    int toSkip = leadingRows;
    for (Line line = scanner.next(); line != null; line = scanner.next()) {
      if (line.isBlank()) {
        hasBlankRows |= line.width() > 0 && columns.size() > 1;
      } else if (toSkip > 0) {
        toSkip--;
      } else if (isWhole(line)) {
        add(line, spellings);
      } else if (failsFast) {
        return line;
      } else if (!options.dropsMalformed()) {
        add(line, spellings);
      }
      // A quote that is never closed is no reason to let records span lines.
      hasQuotedLineBreaks |= line.fault() == null && scanner.sawQuotedLineBreak();
    }
    hasPadding = scanner.sawPadding();
    lineEnds.addAll(scanner.lineEnds());
    return null;
  }

  private boolean isWhole(Line line) {
    return line.width() == columns.size()
        && line.fields().subList(layout.named(), line.width()).stream().allMatch(String::isBlank);
  }

  private void add(Line line, Spellings spellings) {
    for (int i = 0; i < Math.min(line.width(), columns.size()); i++) {
      columns.get(i).add(line.fields().get(i), spellings);
    }
  }
}
