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
  private static final List<Notation> ALL = List.of(Notation.values());

  /** After this many values that are all plain text, the rest are not parsed. */
  static final int SAMPLE_VALUES = 1000;

  /** Something that a value has shown, and that bears on the column's type. */
  enum Trait {
    FRACTION_AFTER_POINT,
    FRACTION_AFTER_COMMA,
    IDENTIFIER,
    INNER_SPACE,
    /** A whole number that a double may round. */
    MANY_DIGITS,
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

  // Both are indexed by the notation's ordinal.
  private final long[] valid = new long[ALL.size()];
  private final @Nullable String[] firstInvalid = new String[ALL.size()];

  private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
  private long count;
  private long dates;
  private long lookalikes;
  private boolean onlyText = true;

  void add(String text, ValueParser values) {
    add(text, ALL, values);
  }

  void add(String text, List<Notation> allowed, ValueParser values) {
    if (++count > SAMPLE_VALUES && onlyText) {
      return;
    }
    // Only a pattern of the user's, such as yyyyMMdd, can make a date of a number.
    boolean mayBeDate =
        !values.datePatterns().isEmpty() || Numbers.canonical(text, Notation.DECIMAL_POINT) == null;
    boolean isDate = false;
    boolean isValue = false;
    Object value = null;
    for (Notation notation : ALL) {
      boolean asDate = Notation.DATES.contains(notation);
      if (!allowed.contains(notation) || (asDate && !mayBeDate)) {
        value = null;
      } else if (!asDate || notation == Notation.DAY_FIRST || DateTimes.dependsOnOrder(text)) {
        // Otherwise the value of DAY_FIRST, which comes just before, holds for this order too.
        value = values.read(text, notation);
      }
      if (value != null) {
        valid[notation.ordinal()]++;
        isValue = true;
        isDate |= asDate;
        addTraits(text, notation, value);
      } else if (firstInvalid[notation.ordinal()] == null) {
        firstInvalid[notation.ordinal()] = text;
      }
    }
    dates += isDate ? 1 : 0;
    boolean isLookalike = !isValue && LOOKALIKE.matcher(text).matches();
    lookalikes += isLookalike ? 1 : 0;
    onlyText &= !isValue && !isLookalike;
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

  private void addTraits(String text, Notation notation, Object value) {
    if (value instanceof String number) {
      boolean whole = Numbers.isWhole(number);
      if (whole ? number.length() > Numbers.EXACT_DIGITS : Conversions.isRoundedByDouble(number)) {
        traits.add(Trait.MANY_DIGITS);
      }
      if (Numbers.isIdentifier(number)) {
        traits.add(Trait.IDENTIFIER);
      }
      if (!whole) {
        boolean point = notation == Notation.DECIMAL_POINT;
        traits.add(point ? Trait.FRACTION_AFTER_POINT : Trait.FRACTION_AFTER_COMMA);
      } else if (text.indexOf(' ') >= 0) {
        traits.add(Trait.INNER_SPACE);
      }
    } else if (value instanceof Instant) {
      traits.add(Trait.ZONE);
    } else if (value instanceof LocalDateTime) {
      traits.add(Trait.TIME);
    }
  }
}
