package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A Spark data source, with the options that keep it from losing data in silence.
 *
 * @param name what users and Spark call it
 * @param extensions the file name endings that stand for it
 * @param signature how one of its files starts, or empty if that tells nothing
 */
record Format(
    String name,
    List<String> extensions,
    String signature,
    Map<String, String> readOptions,
    Map<String, String> writeOptions) {

  static final Format PARQUET =
      new Format("parquet", List.of("parquet", "parq", "pq"), "PAR1", Map.of(), Map.of());

  static final Format JSON =
      new Format(
          "json",
          List.of("json", "jsonl", "ndjson"),
          "{",
          Map.of("mode", "FAILFAST"),
          // By default Spark leaves NULL fields out and cuts times to milliseconds.
          Map.of(
              "ignoreNullFields", "false",
              "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX",
              "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"));

  static final Format ORC = new Format("orc", List.of("orc"), "ORC", Map.of(), Map.of());

  static final Format CSV =
      new Format(
          "csv",
          List.of("csv"),
          "",
          Map.of("header", "true", "mode", "FAILFAST"),
          Map.of("header", "true"));

  private static final List<Format> KNOWN = List.of(PARQUET, JSON, ORC, CSV);

  private static final Pattern COMPRESSION_SUFFIX =
      Pattern.compile("\\.(gz|bz2|deflate|snappy|lz4|zst)$");

  /** The format that an option names. A name that is not known here is left to Spark. */
  static Format named(String name) {
    return ofExtension(name.toLowerCase(Locale.ROOT))
        .orElse(new Format(name, List.of(), "", Map.of(), Map.of()));
  }

  static Optional<Format> ofFileName(String fileName) {
    String name = COMPRESSION_SUFFIX.matcher(fileName.toLowerCase(Locale.ROOT)).replaceFirst("");
    int dot = name.lastIndexOf('.');
    return dot < 0 ? Optional.empty() : ofExtension(name.substring(dot + 1));
  }

  static Optional<Format> ofFileStart(String start) {
    return KNOWN.stream()
        .filter(format -> !format.signature.isEmpty() && start.startsWith(format.signature))
        .findFirst();
  }

  static String names() {
    return KNOWN.stream().map(Format::name).collect(joining(", "));
  }

  /** The data source that writes this format. */
  String writer() {
    return equals(PARQUET) ? "ragged-parquet" : name;
  }

  /** Whether the input is sure to be files; another source may take a table's name as its path. */
  boolean isKnown() {
    return KNOWN.contains(this);
  }

  private static Optional<Format> ofExtension(String extension) {
    return KNOWN.stream().filter(format -> format.extensions.contains(extension)).findFirst();
  }
}
