package io.sparkragged.formats.internal.text.values;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses a list in a cell, as JSON, Python and NumPy print one.
 *
 * <pre>
 * [1, null]    ['a', None]    [[1. 2.] [3. 4.]]    [array([1, 2], dtype=int32), np.int64(3)]
 * </pre>
 */
final class ListParser {
  /** What NumPy prints in place of the middle of a long array. */
  static final String ELLIPSIS = "...";

  private static final int DEEPEST = 64;
  private static final String WORD_ENDS = ",[]()'\"";
  private static final Pattern WRAPPER =
      Pattern.compile("(np|numpy)\\.\\w+|array|list|tensor|Timestamp|Decimal");
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\([ntrbf\\\\/'\"]|x\\p{XDigit}{2}|(?:u|U000\\p{XDigit}|U0010)\\p{XDigit}{4})");
  private static final Set<String> WORDS =
      Set.of("true", "false", "null", "none", "na", "<na>", "nat", ELLIPSIS);

  private static final Set<String> NULLS = Set.of("None", "NA", "<NA>", "NaT");
  private static final String SEPARATORS = ",|;";

  /** A part of a cell. */
  sealed interface Node {}

  record Items(List<Node> nodes) implements Node {}

  record Leaf(String text, boolean quoted) implements Node {
    boolean isNull() {
      return !quoted && (text.equalsIgnoreCase("null") || NULLS.contains(text));
    }
  }

  private final String text;
  private final boolean takesWords;
  private int position;

  private ListParser(String text, boolean takesWords) {
    this.text = text;
    this.takesWords = takesWords;
  }

  /** The list, or null if the text is no list. */
  static @Nullable Items parse(String text) {
    if (text.isEmpty() || !mayStartAt(text, 0)) {
      return null;
    }
    // One number in round brackets is a negative amount, not a tuple.
    if (text.startsWith("(") && !text.contains(", ") && !text.matches("\\((.*,)?\\)")) {
      return null;
    }
    return new ListParser(text, false).whole();
  }

  /**
   * Takes text without quotes as items too, as DuckDB and Spark write {@code [a, b c]}. Only for a
   * column that is known to hold lists, since {@code [deleted]} may well be a string.
   */
  static @Nullable Items parseWords(String text) {
    return new ListParser(text, true).whole();
  }

  /**
   * Cuts a list without brackets at its commas, bars or semicolons, or else at its spaces. Returns
   * null if the separator is in doubt.
   *
   * @param hasSpaces whether one item may hold a space, as a name or a time does
   */
  static @Nullable Items parseBare(String text, boolean hasSpaces) {
    String separators = "";
    for (int i = 0; i < SEPARATORS.length(); i++) {
      separators += text.indexOf(SEPARATORS.charAt(i)) >= 0 ? SEPARATORS.substring(i, i + 1) : "";
    }
    if (separators.length() > 1 || "[({".indexOf(text.charAt(0)) >= 0) {
      return null;
    }
    String[] items =
        separators.isEmpty()
            ? StringUtils.split(text)
            : StringUtils.splitPreserveAllTokens(text, separators);
    List<Node> nodes = new ArrayList<>();
    for (String item : items) {
      String word = item.strip();
      if (!hasSpaces && word.indexOf(' ') >= 0) {
        return null;
      }
      nodes.add(new Leaf(word, hasSpaces));
    }
    return hasSpaces && separators.isEmpty() && items.length > 1 ? null : new Items(nodes);
  }

  static boolean mayStartAt(String text, int at) {
    return switch (text.charAt(at)) {
      case '[', '(' -> true;
      case 'a' -> text.startsWith("array(", at);
      case 't' -> text.startsWith("tensor(", at);
      default -> false;
    };
  }

  private @Nullable Items whole() {
    return node(0) instanceof Items items && position == text.length() ? items : null;
  }

  private @Nullable Node node(int depth) {
    if (depth > DEEPEST || position == text.length()) {
      return null;
    }
    char first = text.charAt(position);
    if (first == '[' || first == '(') {
      position++;
      return items(first == '[' ? ']' : ')', depth);
    }
    if (first == '"' || first == '\'') {
      position++;
      return string(first);
    }
    if (takesWords) {
      return words();
    }
    int start = position;
    while (position < text.length()
        && text.charAt(position) > ' '
        && WORD_ENDS.indexOf(text.charAt(position)) < 0) {
      position++;
    }
    String word = text.substring(start, position);
    if (take('(')) {
      return WRAPPER.matcher(word).matches() ? wrapped(depth) : null;
    }
    boolean known =
        Numbers.canonical(word, Notation.DECIMAL_POINT) != null
            || WORDS.contains(word.toLowerCase(Locale.ROOT));
    return known ? new Leaf(word, false) : null;
  }

  private @Nullable Leaf words() {
    int start = position;
    while (position < text.length() && ",[]".indexOf(text.charAt(position)) < 0) {
      position++;
    }
    String words = text.substring(start, position).strip();
    boolean isSpecial = words.equalsIgnoreCase("null") || words.equals(ELLIPSIS);
    return words.isEmpty() ? null : new Leaf(unescaped(words), !isSpecial);
  }

  private @Nullable Items items(char close, int depth) {
    List<Node> nodes = new ArrayList<>();
    boolean commas = false;
    boolean spaces = false;
    skipSpace();
    while (!take(close)) {
      Node node = node(depth + 1);
      if (node == null) {
        return null;
      }
      nodes.add(node);
      boolean spaced = skipSpace();
      if (take(',')) {
        commas = true;
        skipSpace();
      } else if (!isAt(close)) {
        if (!spaced) {
          return null;
        }
        spaces = true;
      }
    }
    // With both, as in [1,5 2,5], the commas may be decimal ones.
    return commas && spaces ? null : new Items(nodes);
  }

  /** The first argument of a call such as {@code array([1], shape=(1,), dtype=int8)}. */
  private @Nullable Node wrapped(int depth) {
    Node node = node(depth + 1);
    for (int open = 1; position < text.length(); ) {
      char next = text.charAt(position++);
      if (next == '(') {
        open++;
      } else if (next == ')' && --open == 0) {
        return node;
      }
    }
    return null;
  }

  private @Nullable Leaf string(char quote) {
    int start = position;
    while (position < text.length()) {
      if (take(quote)) {
        return new Leaf(unescaped(text.substring(start, position - 1)), true);
      }
      position += isAt('\\') ? 2 : 1;
    }
    return null;
  }

  private static String unescaped(String escaped) {
    return escaped.indexOf('\\') < 0
        ? escaped
        : ESCAPE.matcher(escaped).replaceAll(ListParser::unescape);
  }

  private static String unescape(MatchResult escape) {
    String code = escape.group(1);
    return Matcher.quoteReplacement(
        code.length() > 1
            ? Character.toString(Integer.parseInt(code.substring(1), 16))
            : StringUtils.replaceChars(code, "ntrbf", "\n\t\r\b\f"));
  }

  private boolean skipSpace() {
    int start = position;
    while (position < text.length() && text.charAt(position) <= ' ') {
      position++;
    }
    return position > start;
  }

  private boolean isAt(char wanted) {
    return position < text.length() && text.charAt(position) == wanted;
  }

  private boolean take(char wanted) {
    boolean found = isAt(wanted);
    position += found ? 1 : 0;
    return found;
  }
}
