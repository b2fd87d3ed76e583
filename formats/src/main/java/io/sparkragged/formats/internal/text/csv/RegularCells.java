package io.sparkragged.formats.internal.text.csv;

import com.univocity.parsers.csv.CsvFormat;
import com.univocity.parsers.csv.CsvParserSettings;
import io.sparkragged.formats.internal.text.values.ColumnStats;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a record as programs write it, with no spaces around a cell and no stray quote. They
 * are those that univocity gives, but a cell's text is copied only when it is asked for.
 */
final class RegularCells extends AbstractList<@Nullable String> {
  private final Splitter syntax;
  private final String text;
  private final int[] ends;
  private final int size;

  private RegularCells(Splitter syntax, String text, int[] ends, int size) {
    this.syntax = syntax;
    this.text = text;
    this.ends = ends;
    this.size = size;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public @Nullable String get(int index) {
    int from = start(index);
    int to = ends[index];
    if (from == to) {
      return null;
    } else if (text.charAt(from) != syntax.quote) {
      return text.substring(from, to);
    }
    int at = text.indexOf(syntax.quote, from + 1);
    if (at == to - 1) {
      return text.substring(from + 1, at);
    }
    // A quote inside is the first of two, or follows the escape.
    int shift = syntax.escape == syntax.quote ? 0 : 1;
    StringBuilder cell = new StringBuilder(to - from);
    int done = from + 1;
    for (; at < to - 1; at = text.indexOf(syntax.quote, done)) {
      cell.append(text.substring(done, at - shift)).append(syntax.quote);
      done = at - shift + 2;
    }
    return cell.append(text.substring(done, at)).toString();
  }

  /** Adds a cell to its column's statistics, without a copy if that can be done. */
  void addTo(ColumnStats column, int index, ValueParser values) {
    int from = start(index);
    int to = ends[index];
    int quotes = from < to && text.charAt(from) == syntax.quote ? 1 : 0;
    if (!column.addIfFamiliar(text, from + quotes, to - quotes, values)) {
      column.add(get(index), values);
    }
  }

  private int start(int index) {
    return index == 0 ? 0 : ends[index - 1] + syntax.separatorLength;
  }

  /** Finds the cells of one file's records. */
  static final class Splitter {

    private final String separator;
    private final int separatorLength;
    private final char quote;
    private final char escape;
    private final char comment;

    private final String escapedEscape;
    private final int maxColumns;
    private final int maxChars;
    private final SeparatorSearch search = new SeparatorSearch();
    private int capacity = 4;

    Splitter(CsvParserSettings settings) {
      CsvFormat format = settings.getFormat();
      separator = format.getDelimiterString();
      separatorLength = separator.length();
      quote = format.getQuote();
      escape = format.getQuoteEscape();
      comment = format.getComment();

      escapedEscape = "" + escape + escape;
      maxColumns = settings.getMaxColumns();
      maxChars =
          settings.getMaxCharsPerColumn() < 0 ? Integer.MAX_VALUE : settings.getMaxCharsPerColumn();
    }

    /**
     * Returns the cells, {@link CsvRecordReader#OPEN} if the text ends inside quotes, or null if it
     * is not regular.
     */
    @Nullable List<@Nullable String> split(String text) {
      int length = text.length();
      if (text.isBlank()
          || length >= maxChars
          || text.charAt(0) == comment
          || (escape != quote && text.contains(escapedEscape))) {
        return null;
      }
      if (separatorLength == 1 && length <= SeparatorSearch.MAX_LENGTH && text.indexOf(quote) < 0) {
        return splitUnquoted(text);
      }
      int[] ends = new int[capacity];
      for (int size = 0, from = 0; size < maxColumns; ) {
        int to;
        if (from < length && text.charAt(from) == quote && quote > ' ') {
          to = closingQuote(text, from) + 1;
          if (to == 0) {
            return CsvRecordReader.OPEN;
          } else if (to < length && !text.startsWith(separator, to)) {
            return null;
          }
        } else {
          to =
              separatorLength == 1
                  ? text.indexOf(separator.charAt(0), from)
                  : text.indexOf(separator, from);
          to = to < 0 ? length : to;
          if (isPadded(text, from, to)) {
            return null;
          }
        }
        if (size == ends.length) {
          capacity = 2 * size;
          ends = Arrays.copyOf(ends, capacity);
        }
        ends[size++] = to;
        if (to == length) {
          return new RegularCells(this, text, ends, size);
        }
        from = to + separatorLength;
      }
      return null;
    }

    private @Nullable RegularCells splitUnquoted(String text) {
      int[] ends = search.cellEnds(text, separator.charAt(0));
      if (search.mayHaveSpaces()) {
        for (int i = 0, from = 0; i < ends.length; from = ends[i++] + 1) {
          if (isPadded(text, from, ends[i])) {
            return null;
          }
        }
      }
      return ends.length > maxColumns ? null : new RegularCells(this, text, ends, ends.length);
    }

    private static boolean isPadded(String text, int from, int to) {
      return from < to && (text.charAt(from) <= ' ' || text.charAt(to - 1) <= ' ');
    }

    /** Returns -1 if the quote that opens here is not closed. */
    private int closingQuote(String text, int opening) {
      int at = text.indexOf(quote, opening + 1);
      if (escape == quote) {
        while (at >= 0 && at + 1 < text.length() && text.charAt(at + 1) == quote) {
          at = text.indexOf(quote, at + 2);
        }
      } else {
        while (at >= 0 && text.charAt(at - 1) == escape) {
          at = text.indexOf(quote, at + 1);
        }
      }
      return at;
    }
  }
}
