package io.sparkragged.formats.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.formats.internal.text.CsvScanner.Line;
import io.sparkragged.formats.internal.text.CsvScanner.LineEnd;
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
  boolean hasRowsOfNulls;
  long malformedRows;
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
      throw TextException.unreadable(file, failure);
    }
  }

  /** Surveys the lines in a range of a UTF-8 file, on the bet that each is a whole record. */
  static CsvSurvey ofPart(
      TextFile file, CsvLayout layout, long from, long to, TextOptions options) {
    CsvSurvey survey = new CsvSurvey(layout);
    try (Reader text = file.readLines(from, to)) {
      int leadingRows = from == 0 ? layout.leadingRows() : 0;
      survey.conclusive =
          survey.scan(text, leadingRows, options) == null && !survey.hasQuotedLineBreaks;
    } catch (IOException unreadable) {
      // A look at the whole finds the line to blame.
      survey.conclusive = false;
    }
    return survey;
  }

  void addAll(CsvSurvey other) {
    conclusive &= other.conclusive;
    hasBlankRows |= other.hasBlankRows;
    hasPadding |= other.hasPadding;
    hasRowsOfNulls |= other.hasRowsOfNulls;
    lineEnds.addAll(other.lineEnds);
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).addAll(other.columns.get(i));
    }
  }

  static TextException malformed(TextFile file, Line line, Dialect dialect, String fault) {
    String remedy =
        line.fault() != null
            ? "--read-option quote= if quotes mean nothing here"
            : "--read-option sep=CHARACTER, skipLines=N or mode=DROPMALFORMED";
    String text = TextException.quote(String.join(dialect.separator(), line.fields()));
    return new TextException(
        "In %s, line %d, %s, %s; mend it, or give %s"
            .formatted(file, line.number(), text, fault, remedy));
  }

  /** Most programs double a quote inside quotes, but Spark and MySQL put a backslash before it. */
  private static CsvSurvey ofFile(
      TextFile file, Charset charset, CsvSniffer sniffer, TextOptions options) throws IOException {
    CsvSurvey doubled = new CsvSurvey(sniffer.sniff(file, charset, '"'));
    Line bad = doubled.scan(file, options);
    if (bad == null) {
      return doubled;
    }
    CsvSurvey better = doubled;
    if (hasBackslash(bad)) {
      CsvSurvey escaped = new CsvSurvey(sniffer.sniff(file, charset, '\\'));
      if (escaped.scan(file, options) == null) {
        return escaped;
      }
      better = escaped.malformedRows < doubled.malformedRows ? escaped : doubled;
    }
    if (options.marksFaults()) {
      return better;
    }
    throw malformed(file, bad, doubled.layout.dialect(), doubled.layout.faultOf(bad));
  }

  private static boolean hasBackslash(Line line) {
    return line.fields().stream().anyMatch(field -> field.contains("\\"));
  }

  private @Nullable Line scan(TextFile file, TextOptions options) throws IOException {
    try (Reader text = Encodings.text(file, Charset.forName(layout.encoding()), options)) {
      return scan(text, layout.leadingRows(), options);
    }
  }

  /** Returns a malformed row, the first unless all are to be set aside, or null if those pass. */
  private @Nullable Line scan(Reader text, int leadingRows, TextOptions options)
      throws IOException {
    Spellings spellings = Spellings.of(options);
    boolean failsFast = options.failsFast();
    CsvScanner scanner = new CsvScanner(text, layout.dialect(), options.longestRecord());
    Line bad = null;
    int toSkip = leadingRows;
    for (Line line = scanner.next(); line != null; line = scanner.next()) {
      if (toSkip > 0 ? line.isBlank() : layout.isBlank(line)) {
        hasBlankRows |= line.width() > 0 && columns.size() > 1;
      } else if (toSkip > 0) {
        if (options.marksFaults() && line.fields().stream().anyMatch(Encodings::isDamaged)) {
          // A header is no row to set aside.
          throw new CharacterCodingException();
        }
        toSkip--;
      } else if (layout.fits(options.marksFaults() ? line.checkingBytes() : line)) {
        add(line, spellings);
      } else if (options.marksFaults()) {
        malformedRows++;
        bad = bad == null || hasBackslash(line) ? line : bad;
      } else if (failsFast) {
        return line;
      } else if (!options.dropsMalformed()) {
        add(line, spellings);
      }
    }
    hasQuotedLineBreaks = scanner.sawQuotedLineBreak();
    hasPadding = scanner.sawPadding();
    lineEnds.addAll(scanner.lineEnds());
    return bad;
  }

  private void add(Line line, Spellings spellings) {
    if (line.fields().contains(CsvOutput.ROW_OF_NULLS)
        && String.join("", line.fields()).equals(CsvOutput.ROW_OF_NULLS)) {
      hasRowsOfNulls = true;
      return;
    }
    for (int i = 0; i < Math.min(line.width(), columns.size()); i++) {
      columns.get(i).add(line.fields().get(i), spellings);
    }
  }
}
