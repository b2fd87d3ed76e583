package io.sparkragged.internal.job;

import io.sparkragged.EventWindow;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The value of {@code --within}, as what it does to a window. */
@FunctionalInterface
interface Within {
  EventWindow limit(EventWindow window);

  /** Reads a number, or a duration such as {@code 7d}, {@code 1 day 12 hours} or {@code PT90M}. */
  final class Parser implements ITypeConverter<Within> {
    private static final String NUMBER = "\\d{1,30}(?:\\.\\d{1,30})?";
    private static final Pattern TERM = Pattern.compile("(" + NUMBER + ") *([a-z]+) *");
    private static final Map<String, ChronoUnit> UNITS =
        Map.of(
            "w|weeks?", ChronoUnit.WEEKS,
            "d|days?", ChronoUnit.DAYS,
            "h|hours?", ChronoUnit.HOURS,
            "m|mins?|minutes?", ChronoUnit.MINUTES,
            "s|secs?|seconds?", ChronoUnit.SECONDS,
            "ms|milliseconds?", ChronoUnit.MILLIS,
            "us|microseconds?", ChronoUnit.MICROS);

    @Override
    public Within convert(String given) {
      String text = given.strip().toLowerCase(Locale.ROOT).replaceFirst("^interval +", "");
      if (text.matches(NUMBER)) {
        return window -> window.within(new BigDecimal(text));
      }
      try {
        Duration duration = text.startsWith("p") ? Duration.parse(text) : sum(text);
        return window -> window.within(duration);
      } catch (DateTimeException | ArithmeticException | NoSuchElementException e) {
        throw new TypeConversionException(
            "it takes a number, or weeks, days, hours, minutes and seconds as in '7 days' or 90m, not '%s'"
                .formatted(given));
      }
    }

    private static Duration sum(String text) {
      if (!TERM.matcher(text).replaceAll("").isEmpty()) {
        throw new NoSuchElementException();
      }
      return TERM.matcher(text).results().map(Parser::term).reduce(Duration::plus).orElseThrow();
    }

    private static Duration term(MatchResult term) {
      ChronoUnit unit =
          UNITS.entrySet().stream()
              .filter(names -> term.group(2).matches(names.getKey()))
              .findFirst()
              .orElseThrow()
              .getValue();
      BigDecimal micros =
          new BigDecimal(term.group(1))
              .multiply(BigDecimal.valueOf(unit.getDuration().toNanos(), 3));
      return Duration.of(micros.longValueExact(), ChronoUnit.MICROS);
    }
  }
}
