package io.sparkragged.formats.internal.text;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts which readings fit the values of a column, or the elements of its lists. */
final class Tally implements Serializable {
  private static final long serialVersionUID = 1;

  /** After so many values that nothing fits, the rest are not worth parsing. */
  private static final int PLAINLY_TEXT = 1000;

  /** What a value shows beyond the readings that fit it. */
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

  /** Amounts, and dates and times in unknown spellings, whose text does not sort as they do. */
  private static final Pattern LOOKALIKE =
      Pattern.compile(
          String.join(
              "|",
              "[-+(]?(?:[A-Z]{0,3}\\p{Sc}\\h?)?-?\\d[\\d.,'\\h]*(?:%|\\p{Sc}|\\h[A-Z]{3})?\\)?",
              "\\d{1,2}([-/.])\\d{1,2}\\1\\d{2,4}\\b.*",
              "\\d{1,2}\\.?[- ]\\p{L}{3,}\\.?[- ]\\d{4}\\b.*",
              "\\d:\\d\\d\\b.*",
              "\\d\\d:[\\d:]+\\h?[AaPp][Mm]"));

  private final EnumMap<Reading, Fit> fits = new EnumMap<>(Reading.class);
  private final EnumSet<Trait> traits = EnumSet.noneOf(Trait.class);
  private long count;
  private long dates;
  private long lookalikes;
  private boolean anyFits;

  Tally() {
    for (Reading reading : Reading.values()) {
      fits.put(reading, new Fit());
    }
  }

  void add(String text, List<Reading> allowed, Spellings spellings) {
    if (++count > PLAINLY_TEXT && !anyFits) {
      return;
    }
    // Only a pattern of the user's, such as yyyyMMdd, can make a date of a number.
    boolean mayBeDate =
        !spellings.datePatterns().isEmpty()
            || Numbers.canonical(text, Reading.DECIMAL_POINT) == null;
    boolean isDate = false;
    boolean isValue = false;
    Object value = null;
    for (Map.Entry<Reading, Fit> entry : fits.entrySet()) {
      Reading reading = entry.getKey();
      boolean asDate = Reading.DATES.contains(reading);
      if (!allowed.contains(reading) || (asDate && !mayBeDate)) {
        value = null;
      } else if (!asDate || reading == Reading.DAY_FIRST || DateTimes.dependsOnOrder(text)) {
        // The other orders follow this one, and mostly keep its value.
        value = spellings.read(text, reading);
      }
      Fit fit = entry.getValue();
      if (value != null) {
        fit.count++;
        isValue = true;
        isDate |= asDate;
        note(text, reading, value);
      } else if (fit.firstMisfit == null) {
        fit.firstMisfit = text;
      }
    }
    dates += isDate ? 1 : 0;
    boolean isLookalike = !isValue && LOOKALIKE.matcher(text).matches();
    lookalikes += isLookalike ? 1 : 0;
    anyFits |= isValue || isLookalike;
  }

  /** NaN makes doubles of whole numbers, but says nothing against dates or booleans. */
  void addNotANumber() {
    traits.add(Trait.FRACTION_AFTER_POINT);
    traits.add(Trait.FRACTION_AFTER_COMMA);
  }

  void addAll(Tally other) {
    count += other.count;
    dates += other.dates;
    lookalikes += other.lookalikes;
    traits.addAll(other.traits);
    fits.forEach(
        (reading, fit) -> {
          fit.count += other.fits(reading);
          if (fit.firstMisfit == null) {
            fit.firstMisfit = other.misfit(reading).orElse(null);
          }
        });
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

  /** A value that kept this from being numbers or dates, if at least half look like those. */
  Optional<String> obstacle() {
    Reading likeliest = best(List.of(Reading.values())).get(0);
    return (fits(likeliest) + lookalikes) * 2 >= count && !has(Trait.IDENTIFIER)
        ? misfit(likeliest)
        : Optional.empty();
  }

  long fits(Reading reading) {
    return Objects.requireNonNull(fits.get(reading)).count;
  }

  Optional<String> misfit(Reading reading) {
    return Optional.ofNullable(Objects.requireNonNull(fits.get(reading)).firstMisfit);
  }

  /** Those of the readings that fit the most values. */
  List<Reading> best(List<Reading> readings) {
    long most = readings.stream().mapToLong(this::fits).max().orElse(0);
    return readings.stream().filter(reading -> fits(reading) == most).toList();
  }

  private void note(String text, Reading reading, Object value) {
    if (value instanceof String number) {
      if (Numbers.isWhole(number)
          ? number.length() > Numbers.EXACT_DIGITS
          : Values.isRoundedByDouble(number)) {
        traits.add(Trait.MANY_DIGITS);
      }
      if (Numbers.isIdentifier(number)) {
        traits.add(Trait.IDENTIFIER);
      }
      if (!Numbers.isWhole(number)) {
        traits.add(
            reading == Reading.DECIMAL_POINT
                ? Trait.FRACTION_AFTER_POINT
                : Trait.FRACTION_AFTER_COMMA);
      } else if (text.indexOf(' ') >= 0) {
        traits.add(Trait.INNER_SPACE);
      }
    } else if (value instanceof Instant) {
      traits.add(Trait.ZONE);
    } else if (value instanceof LocalDateTime) {
      traits.add(Trait.TIME);
    }
  }

  private static final class Fit implements Serializable {
    private static final long serialVersionUID = 1;

    long count;
    @Nullable String firstMisfit;
  }
}
