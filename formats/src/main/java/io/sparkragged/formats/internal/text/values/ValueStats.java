package io.sparkragged.formats.internal.text.values;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts the values of a column, or the elements of its lists, that are valid in each notation. */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box a count for every cell.
final class ValueStats implements Serializable {
  private static final long serialVersionUID = 1;
  static final List<Notation> ALL = List.of(Notation.values());

  /** After this many values, of which nine in ten are plain text, the rest are not parsed. */
  static final int SAMPLE_VALUES = 1000;

  /** Something that a value has shown, and that bears on the column's type. */
  enum Trait {
    FRACTION_AFTER_POINT,
    FRACTION_AFTER_COMMA,
    IDENTIFIER,
    INNER_SPACE,
    /** A whole number that a double may round. */
    MANY_DIGITS,
    /** The same, but perhaps written as {@code 12.0}, and even if a double happens to hold it. */
    LONG_WHOLE,
    NO_LONG,
    /** A whole number with commas, such as {@code 1,234}. */
    COMMA_GROUPS,
    /** Such a number whose groups are not all ids of three digits, as in 1,234 and 101,007. */
    UNEVEN_GROUPS,
    /** A fraction after a comma that is no pair of ids, as in 1,05 and -1,5. */
    NO_PAIR,
    TIME,
    ZONE
  }

  /** Amounts, and dates and times in unknown formats, whose text does not sort as they do. */
  private static final Pattern LOOKALIKE =
      Pattern.compile(
          String.join(
              "|",
              "[-+(]?(?:[A-Z]{0,3}\\p{Sc}\\h?)?-?\\d[\\d.,'\\h]*(?:%|\\p{Sc}|\\h[A-Z]{3})?\\)?",
              "\\d{1,2}([-/.])\\d{1,2}\\1\\d{2,4}\\b.*",
              "\\d{1,2}\\.?[- ]\\p{L}{3,}\\.?[- ]\\d{4}\\b.*",
              "\\d:\\d\\d\\b.*",
              "\\d\\d:[\\d:]+\\h?[AaPp][Mm]"));

  private static final Pattern EVEN_GROUPS = Pattern.compile("[1-9]\\d\\d(?:,[1-9]\\d\\d)++");

  private static final Pattern PAIR = Pattern.compile("\\d+,[1-9]\\d*");

  // Both are indexed by the notation's ordinal.
  private final long[] valid = new long[ALL.size()];
  private final @Nullable String[] firstInvalid = new String[ALL.size()];

  private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
  private long count;
  private long dates;
  private long lookalikes;
  private long notPlainText;

  /** For each {@link PlainNumbers#shape} seen, a bit for each notation in which it is valid. */
  private transient byte @Nullable [] ofShapes;

  /**
   * Like {@link #add}, for a range of the text. Only the first number of each shape is parsed, so
   * each call must allow the same notations.
   */
  void addLiteral(String text, int from, int to, List<Notation> allowed, ValueParser values) {
    if (addIfFamiliar(text, from, to)) {
      return;
    }
    int bits = add(text.substring(from, to), allowed, values);
    int shape = PlainNumbers.shape(text, from, to);
    if (shape >= 0 && !values.numbersMayBeDates()) {
      ofShapes = ofShapes == null ? new byte[PlainNumbers.SHAPES] : ofShapes;
      ofShapes[shape] = (byte) bits;
    }
  }

  /** Counts a number of a shape that was added before, or anything once the column is text. */
  boolean addIfFamiliar(String text, int from, int to) {
    if (!isMostlyText()) {
      byte[] seen = ofShapes;
      int shape = seen == null ? -1 : PlainNumbers.shape(text, from, to);
      if (seen == null || shape < 0 || seen[shape] == 0) {
        return false;
      }
      notPlainText++;
      for (int bits = seen[shape]; bits != 0; bits &= bits - 1) {
        valid[Integer.numberOfTrailingZeros(bits)]++;
      }
    }
    count++;
    return true;
  }

  /** Returns a bit for each notation in which the text is valid. */
  int add(String text, List<Notation> allowed, ValueParser values) {
    boolean isSkipped = isMostlyText();
    count++;
    if (isSkipped) {
      return 0;
    }
    boolean mayBeDate =
        values.numbersMayBeDates() || Numbers.canonical(text, Notation.DECIMAL_POINT) == null;
    int bits = 0;
    if (mayBeDate && allowed.contains(Notation.DAY_FIRST)) {
      bits = addDate(text, values);
    }
    dates += bits != 0 ? 1 : 0;
    boolean mayBeOther = bits == 0 || values.numbersMayBeDates();
    for (int i = 0; i < ALL.size(); i++) {
      Notation notation = ALL.get(i);
      if (mayBeOther
          && i >= Notation.DATES.size()
          && (allowed.size() == ALL.size() || allowed.contains(notation))) {
        bits |= note(text, notation, values.read(text, notation));
      }
      if ((bits & (1 << i)) != 0) {
        valid[i]++;
      } else if (firstInvalid[i] == null) {
        firstInvalid[i] = text;
      }
    }
    boolean isLookalike = bits == 0 && LOOKALIKE.matcher(text).matches();
    lookalikes += isLookalike ? 1 : 0;
    notPlainText += bits != 0 || isLookalike ? 1 : 0;
    return bits;
  }

  private int addDate(String text, ValueParser values) {
    Notation given = values.dateOrder();
    Notation first = given == null ? Notation.DAY_FIRST : given;
    Object date = values.read(text, first);
    int bits = note(text, first, date);
    // The other orders do not matter if the user's fits.
    if ((given != null && date != null) || !DateTimes.dependsOnOrder(text)) {
      return date == null ? 0 : (1 << Notation.DATES.size()) - 1;
    }
    for (Notation order : Notation.DATES) {
      bits |= order == first ? 0 : note(text, order, values.read(text, order));
    }
    return bits;
  }

  private boolean isMostlyText() {
    return count >= SAMPLE_VALUES && notPlainText < SAMPLE_VALUES / 10;
  }

  void addUnparsed() {
    count++;
  }

  /** NaN turns a column of integers into doubles, but is NULL among dates or booleans. */
  void addNotANumber() {
    traits.add(Trait.FRACTION_AFTER_POINT);
    traits.add(Trait.FRACTION_AFTER_COMMA);
  }

  void addAll(ValueStats other) {
    count += other.count;
    dates += other.dates;
    lookalikes += other.lookalikes;
    traits.addAll(other.traits);
    for (int i = 0; i < valid.length; i++) {
      valid[i] += other.valid[i];
      firstInvalid[i] = firstInvalid[i] == null ? other.firstInvalid[i] : firstInvalid[i];
    }
  }

  long count() {
    return count;
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** Whether the numbers may as well be lists of ids, as in {@code 101,202,303}. */
  boolean mayBeLists() {
    return has(Trait.COMMA_GROUPS) && !has(Trait.UNEVEN_GROUPS) && !has(Trait.FRACTION_AFTER_POINT);
  }

  boolean isMostlyDates() {
    return dates * 2 > count;
  }

  /** The first value that is no number or date, if at least half of all look like one. */
  Optional<String> outlier() {
    Notation likeliest = best(ALL).get(0);
    return (valid(likeliest) + lookalikes) * 2 >= count && !has(Trait.IDENTIFIER)
        ? firstInvalid(likeliest)
        : Optional.empty();
  }

  long valid(Notation notation) {
    return valid[notation.ordinal()];
  }

  Optional<String> firstInvalid(Notation notation) {
    return Optional.ofNullable(firstInvalid[notation.ordinal()]);
  }

  /** Those of the notations in which the most values are valid. */
  List<Notation> best(List<Notation> notations) {
    long most = notations.stream().mapToLong(this::valid).max().orElse(0);
    return notations.stream().filter(notation -> valid(notation) == most).toList();
  }

  /** Adds the traits of a value, and returns the bit of its notation unless it is null. */
  private int note(String text, Notation notation, @Nullable Object value) {
    if (value instanceof String number) {
      boolean whole = Numbers.isWhole(number);
      if (whole ? number.length() > Numbers.EXACT_DIGITS : Conversions.isRoundedByDouble(number)) {
        traits.add(Trait.MANY_DIGITS);
      }
      if (!Numbers.isLong(number)) {
        traits.add(Trait.NO_LONG);
      } else if (Numbers.isLongWhole(number)) {
        traits.add(Trait.LONG_WHOLE);
      }
      if (notation == Notation.DECIMAL_POINT && text.indexOf(',') >= 0) {
        traits.add(Trait.COMMA_GROUPS);
        if (!EVEN_GROUPS.matcher(text).matches()) {
          traits.add(Trait.UNEVEN_GROUPS);
        }
      }
      if (Numbers.isIdentifier(number)) {
        traits.add(Trait.IDENTIFIER);
      }
      if (!whole) {
        boolean point = notation == Notation.DECIMAL_POINT;
        traits.add(point ? Trait.FRACTION_AFTER_POINT : Trait.FRACTION_AFTER_COMMA);
        if (!point && text.indexOf(',') >= 0 && !PAIR.matcher(text).matches()) {
          traits.add(Trait.NO_PAIR);
        }
      } else if (text.indexOf(' ') >= 0) {
        traits.add(Trait.INNER_SPACE);
      }
    } else if (value instanceof Instant) {
      traits.add(Trait.ZONE);
    } else if (value instanceof LocalDateTime) {
      traits.add(Trait.TIME);
    }
    return value == null ? 0 : 1 << notation.ordinal();
  }
}
