package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.execution.datasources.orc.OrcOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;

/** The options of a read or a write, whose names Spark takes in any case. */
public final class Options {
  /** What Spark itself reads from the options of any file source or sink, or adds to them. */
  private static final List<String> OF_ALL_FILES =
      List.of(
          ("path paths basePath pathGlobFilter recursiveFileLookup modifiedBefore modifiedAfter"
                  + " ignoreCorruptFiles ignoreMissingFiles ignoreInvalidPartitionPaths timeZone"
                  + " mergeSchema maxRecordsPerFile partitionOverwriteMode returning_batch"
                  + " checkpointLocation queryName retention maxFilesPerTrigger maxBytesPerTrigger"
                  + " latestFirst maxFileAge fileNameOnly cleanSource sourceArchiveDir"
                  + " maxCachedFiles discardCachedInputRatio")
              .split(" "));

  /** A stream checks its options for every batch. */
  private static final Set<String> WARNINGS_GIVEN = ConcurrentHashMap.newKeySet();

  private final String format;
  private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public Options(String format, scala.collection.immutable.Map<String, String> options) {
    this.format = format;
    for (scala.Tuple2<String, String> option : Scala.list(options)) {
      values.put(option._1(), String.valueOf(option._2()).strip());
    }
  }

  /** Calls {@link #requireKnown(String, Collection, Collection)} for these options. */
  public Options requireKnown(Collection<String> known) {
    requireKnown(format, values.keySet(), known);
    return this;
  }

  /**
   * Refuses a name that is nearly a known one. Any other gets at most a warning, since options also
   * carry Hadoop's settings, and whatever a catalog has stored with a table.
   *
   * @param known the format's options for both reading and writing, as a table gives all to both. A
   *     name that ends in '.' or '#' stands for all that start with it
   */
  public static void requireKnown(
      String format, Collection<String> given, Collection<String> known) {
    List<String> all = Stream.concat(known.stream(), OF_ALL_FILES.stream()).toList();
    for (String name : given) {
      if (name.startsWith("__") || all.stream().anyMatch(right -> standsFor(right, name))) {
        continue;
      }
      Optional<String> nearest =
          all.stream()
              .filter(right -> isNear(name, right))
              .min(Comparator.comparingInt(right -> distance(name, right)));
      String unknown = "%s has no option '%s'".formatted(format, name);
      if (nearest.isPresent()) {
        throw new WrongOptionException(
            "%s; did you mean '%s'?"
                .formatted(unknown, nearest.get() + (isPrefix(nearest.get()) ? "NAME" : "")));
      } else if (!name.contains(".") && WARNINGS_GIVEN.add(unknown)) {
        // Not through the log, which the jobs and many users turn off.
        System.err.println("Warning: " + unknown + ", and ignores it.");
      }
    }
  }

  /** The options of Spark's own csv, json, orc or parquet, and none for any other source. */
  public static List<String> ofSpark(String source) {
    return switch (source) {
      case "csv" -> Scala.list(CSVOptions.getAllOptions());
      case "json" -> Scala.list(JSONOptions.getAllOptions());
      case "orc" -> Scala.list(OrcOptions.getAllOptions());
      case "parquet" -> Scala.list(ParquetOptions.getAllOptions());
      default -> List.of();
    };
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
    return new WrongOptionException(
        "%s: the option %s is '%s' but must be %s"
            .formatted(format, name, get(name, ""), expected));
  }

  private static boolean isPrefix(String right) {
    return right.endsWith(".") || right.endsWith("#");
  }

  private static boolean standsFor(String right, String name) {
    return name.regionMatches(true, 0, right, 0, right.length())
        && (isPrefix(right) || name.length() == right.length());
  }

  private static boolean isNear(String name, String right) {
    // Hadoop's keys differ little from each other, as in "row.check.min" and "row.check.max".
    if (name.contains(".") && !right.matches("[^.]*\\.")) {
      return distance(name, right) <= 1;
    }
    String typed = letters(name.split("\\.", -1)[0]);
    String meant = letters(right);
    return distance(typed, meant) <= Math.min(3, (meant.length() + 1) / 3)
        || typed.startsWith(meant)
        || (typed.length() > 3 && meant.startsWith(typed) && !right.matches(".*\\..+"));
  }

  private static int distance(String name, String right) {
    return LevenshteinDistance.getDefaultInstance().apply(letters(name), letters(right));
  }

  private static String letters(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_.#\\s]", "");
  }
}
