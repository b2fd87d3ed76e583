package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The options of a read or a write, whose names Spark takes in any case. */
public final class Options {
  private final String format;
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Options(String format, scala.collection.immutable.Map<String, String> options) {
    this.format = format;
    for (scala.Tuple2<String, String> option : Scala.list(options)) {
      values.put(option._1(), String.valueOf(option._2()).strip());
    }
  }

  public String get(String name, String fallback) {
    return values.getOrDefault(name, fallback);
  }

  public List<String> startingWith(String prefix) {
    return values.keySet().stream()
        .filter(name -> name.regionMatches(true, 0, prefix, 0, prefix.length()))
        .toList();
  }

  public boolean isOn(String name, boolean fallback) {
    String value = get(name, String.valueOf(fallback));
    if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
      throw invalid(name, "true or false");
    }
    return Boolean.parseBoolean(value);
  }

  public IllegalArgumentException invalid(String name, String expected) {
    return new IllegalArgumentException(
        "%s: the option %s is '%s' but must be %s"
            .formatted(format, name, get(name, ""), expected));
  }
}
