package io.sparkragged.plans;

import java.util.Arrays;

/** SQL in two spellings that must agree: with this library's functions, and with Spark's alone. */
record Twin(String ours, String builtIn) {
  static Twin of(String both) {
    return new Twin(both, both);
  }

  /** Fills the {@code %s} of a template with twins, or with text that both spellings share. */
  static Twin format(String template, Object... parts) {
    return of(template).with(parts);
  }

  Twin with(Object... parts) {
    return new Twin(ours.formatted(spell(parts, true)), builtIn.formatted(spell(parts, false)));
  }

  String text(boolean usesLibrary) {
    return usesLibrary ? ours : builtIn;
  }

  private static Object[] spell(Object[] parts, boolean usesLibrary) {
    return Arrays.stream(parts)
        .map(part -> part instanceof Twin twin ? twin.text(usesLibrary) : part)
        .toArray();
  }
}
