package io.sparkragged.internal.job;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.TypeConversionException;

/** Parses the options that take one of a few words. */
final class Choices {
  private Choices() {}

  static <E extends Enum<E>> E parse(E[] choices, String text) {
    List<String> names =
        Arrays.stream(choices).map(choice -> choice.name().toLowerCase(Locale.ROOT)).toList();
    int position = names.indexOf(text.strip().toLowerCase(Locale.ROOT));
    if (position < 0) {
      throw new TypeConversionException(
          "it takes one of %s, not '%s'".formatted(String.join(", ", names), text));
    }
    return choices[position];
  }
}
