package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.udf.internal.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.spark.sql.catalyst.FileSourceOptions;

/** The data source's options, checked. */
record Options(
    boolean gzip,
    boolean inferScalars,
    int maxRecordBytes,
    boolean ignoreCorruptFiles,
    boolean ignoreMissingFiles)
    implements Serializable {
  static final String MAX_RECORD_BYTES = "maxRecordBytes";
  static final int DEFAULT_MAX_RECORD_BYTES = 64 << 20;

  static Options of(scala.collection.immutable.Map<String, String> options) {
    Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Scala.list(options).forEach(option -> given.put(option._1(), option._2()));
    FileSourceOptions sparks = new FileSourceOptions(options);
    return new Options(
        choice(given, "compression", "none", "uncompressed", "gzip").equals("gzip"),
        choice(given, "inferScalars", "true", "false").equals("true"),
        recordBytes(given.getOrDefault(MAX_RECORD_BYTES, String.valueOf(DEFAULT_MAX_RECORD_BYTES))),
        sparks.ignoreCorruptFiles(),
        sparks.ignoreMissingFiles());
  }

  /** The first choice is the default. */
  private static String choice(Map<String, String> given, String name, String... choices) {
    String value = given.getOrDefault(name, choices[0]);
    return Arrays.stream(choices)
        .filter(value::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(() -> wrong(name, "one of " + String.join(", ", choices), value));
  }

  private static int recordBytes(String value) {
    long bytes = NumberUtils.toLong(value, 0);
    if (bytes < 1 || bytes > Framing.MAX_RECORD_BYTES) {
      throw wrong(MAX_RECORD_BYTES, "a number from 1 to " + Framing.MAX_RECORD_BYTES, value);
    }
    return (int) bytes;
  }

  private static IllegalArgumentException wrong(String name, String allowed, String value) {
    return new IllegalArgumentException(
        "%s: the option %s takes %s, not '%s'"
            .formatted(TfRecordFileFormat.NAME, name, allowed, value));
  }
}
