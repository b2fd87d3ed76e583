package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.formats.internal.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.math.NumberUtils;

/** The data source's options, checked. */
record TfRecordOptions(
    boolean gzip,
    boolean inferScalars,
    int maxRecordBytes,
    String reasonColumn,
    String recordColumn)
    implements Serializable {
  static final String MAX_RECORD_BYTES = "maxRecordBytes";
  static final int DEFAULT_MAX_RECORD_BYTES = 64 << 20;

  private static final String COMPRESSION = "compression";

  static TfRecordOptions of(scala.collection.immutable.Map<String, String> given) {
    Options options = new Options(TfRecordFileFormat.NAME, given);
    options.requireKnown(
        List.of(COMPRESSION, "inferScalars", MAX_RECORD_BYTES, "reasonColumn", "recordColumn"));
    return new TfRecordOptions(
        asksForGzip(options),
        options.isOn("inferScalars", true),
        recordBytes(options),
        options.get("reasonColumn", ""),
        options.get("recordColumn", ""));
  }

  /** Whether a bad record with intact framing becomes a row, with the reason in a column. */
  boolean keepsBadRecords() {
    return !reasonColumn.isEmpty();
  }

  private static boolean asksForGzip(Options options) {
    return switch (options.get(COMPRESSION, "none").toLowerCase(Locale.ROOT)) {
      case "none", "uncompressed" -> false;
      case "gzip" -> true;
      default -> throw options.invalid(COMPRESSION, "none or gzip");
    };
  }

  private static int recordBytes(Options options) {
    String text = options.get(MAX_RECORD_BYTES, String.valueOf(DEFAULT_MAX_RECORD_BYTES));
    long bytes = NumberUtils.toLong(text, 0);
    if (bytes < 1 || bytes > Framing.MAX_RECORD_BYTES) {
      throw options.invalid(MAX_RECORD_BYTES, "a number from 1 to " + Framing.MAX_RECORD_BYTES);
    }
    return (int) bytes;
  }
}
