package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;

import io.sparkragged.formats.internal.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A Spark data source, with the options that keep it from losing data in silence.
 *
 * @param name what users call it
 * @param source what Spark calls it
 * @param extensions the file name endings that stand for it
 * @param signatures how its files start, if that tells anything
 */
record Format(
    String name,
    String source,
    List<String> extensions,
    List<String> signatures,
    Map<String, String> writeOptions) {

  /** By default Spark cuts times to milliseconds. */
  private static final Map<String, String> MICROSECONDS =
      Map.of(
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  static final Format PARQUET =
      new Format(
          "parquet", "ragged-parquet", List.of("parquet", "parq", "pq"), List.of("PAR1"), Map.of());

  static final Format JSON =
      new Format(
          "json",
          "json",
          List.of("json", "jsonl", "ndjson"),
          List.of("{", "[{"),
          withMicroseconds(Map.of("ignoreNullFields", "false")));

  static final Format CSV = delimited("csv", ",");
  static final Format TSV = delimited("tsv", "\t");

  static final Format TFRECORD =
      new Format(
          "tfrecord",
          "ragged-tfrecord",
          List.of("tfrecord", "tfrecords", "tfrec"),
          List.of(),
          Map.of());

  private static final List<Format> KNOWN =
      List.of(
          PARQUET,
          JSON,
          CSV,
          TSV,
          new Format("orc", "orc", List.of("orc"), List.of("ORC"), Map.of()),
          new Format(
              "arrow",
              "ragged-arrow",
              List.of("arrow", "feather", "ipc"),
              // A stream starts with the marker of a message.
              List.of("ARROW1", "\u00ff".repeat(4)),
              Map.of()),
          TFRECORD);

  /** Endings that any file may have, but that tables often do. */
  private static final List<String> PLAIN_TEXT = List.of("txt", "tab", "psv", "dat");

  private static final Pattern SHARD_SUFFIX = Pattern.compile("([-_.]\\d+)+(-of-\\d+)?$");

  private static final Pattern COMPRESSION_SUFFIX =
      Pattern.compile("\\.(gz|bz2|deflate|snappy|lz4|zst)$");

  /** The format that an option names. A name that is not known here is left to Spark. */
  static Format named(String name) {
    // Spark's names for this library's sources stand for the same formats.
    return ofExtension(name.toLowerCase(Locale.ROOT).replaceFirst("^ragged-", ""))
        .orElse(new Format(name, name, List.of(), List.of(), Map.of()));
  }

  /** The format of a table's files, which must be written as the table's own options say. */
  static Format ofTable(String source, Map<String, String> options) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // These change what is written, but not how it must be read.
    named(source)
        .writeOptions
        .forEach(
            (key, value) -> {
              if (key.startsWith("timestamp") || key.startsWith("ignore")) {
                all.put(key, value);
              }
            });
    all.putAll(options);
    return new Format(source, source, List.of(), List.of(), Map.copyOf(all));
  }

  static Optional<Format> ofFileName(String fileName) {
    String name = uncompressed(fileName);
    int dot = name.lastIndexOf('.');
    return dot < 0 ? Optional.empty() : ofExtension(name.substring(dot + 1));
  }

  /** The format of an input file, whose extension may be followed by the number of a shard. */
  static Optional<Format> ofInputName(String fileName) {
    return ofExtension(inputExtension(fileName));
  }

  /** The same for all files that may be parts of one table of text. */
  static String kindOfText(String fileName) {
    String extension = inputExtension(fileName);
    return PLAIN_TEXT.contains(extension) || !extension.matches("[a-z]+") ? "txt" : extension;
  }

  /** The format of a file whose name does not settle it. */
  static Optional<Format> ofFileStart(String fileName, FileStart start) {
    if (start.isTfRecord()) {
      return Optional.of(TFRECORD);
    }
    // Text may well start with the letters of a signature, as "ORCID" does.
    boolean isText = start.isText();
    String first = isText ? start.visible() : start.bytes();
    boolean isTable = PLAIN_TEXT.contains(inputExtension(fileName)) || start.isTable();
    return KNOWN.stream()
        .filter(format -> format.equals(JSON) == isText)
        .filter(format -> format.signatures.stream().anyMatch(first::startsWith))
        .findFirst()
        .or(() -> isTable ? Optional.of(CSV) : Optional.empty());
  }

  static String names() {
    return KNOWN.stream().map(Format::name).collect(joining(", "));
  }

  /** By default Spark takes the columns of one file for those of all. */
  Map<String, String> readOptions() {
    return isKnown() ? Map.of("mergeSchema", "true") : Map.of();
  }

  /** Spark's own sources ignore a misspelt option. The others check theirs. */
  void requireKnown(String option, Map<String, String> given) {
    List<String> known = Options.ofSpark(source);
    try {
      if (!known.isEmpty()) {
        Options.requireKnown(name, given.keySet(), known);
      }
    } catch (IllegalArgumentException misspelt) {
      throw new WrongCallException(option, misspelt);
    }
  }

  /** The separator of fields, if this is CSV or TSV. */
  Optional<String> separator() {
    return Optional.ofNullable(writeOptions.get("delimiter"));
  }

  boolean isText() {
    return equals(JSON) || separator().isPresent();
  }

  /** Whether this is one of the formats above, and not just the name of some data source. */
  boolean isKnown() {
    return KNOWN.contains(this);
  }

  private static Format delimited(String name, String separator) {
    // By default Spark strips values, and escapes quotes in a way that few other programs read.
    Map<String, String> options =
        Map.of(
            "header", "true",
            "delimiter", separator,
            "escape", "\"",
            "ignoreLeadingWhiteSpace", "false",
            "ignoreTrailingWhiteSpace", "false");
    return new Format(name, "csv", List.of(name), List.of(), withMicroseconds(options));
  }

  private static Map<String, String> withMicroseconds(Map<String, String> options) {
    Map<String, String> all = new HashMap<>(MICROSECONDS);
    all.putAll(options);
    return Map.copyOf(all);
  }

  private static String inputExtension(String fileName) {
    return StringUtils.substringAfterLast(
        SHARD_SUFFIX.matcher(uncompressed(fileName)).replaceFirst(""), ".");
  }

  private static String uncompressed(String fileName) {
    return COMPRESSION_SUFFIX.matcher(fileName.toLowerCase(Locale.ROOT)).replaceFirst("");
  }

  private static Optional<Format> ofExtension(String extension) {
    return KNOWN.stream().filter(format -> format.extensions.contains(extension)).findFirst();
  }
}
