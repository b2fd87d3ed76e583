package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the column for each feature of one file, as Spark matches names. */
final class FeatureNames {
  static final int NO_COLUMN = -1;

  /** Bounds the memory for a file whose records keep bringing new names. */
  private static final int MOST_REMEMBERED = 1 << 16;

  private final Map<String, Integer> ordinals;
  private final Map<ByteBuffer, Integer> remembered = new HashMap<>();
  private final @Nullable String[] spellings;

  FeatureNames(String[] columns, boolean caseSensitive) {
    ordinals = caseSensitive ? new TreeMap<>() : new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    spellings = new String[columns.length];
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      ordinals.put(columns[ordinal], ordinal);
    }
  }

  int ordinal(ByteBuffer name) {
    Integer known = remembered.get(name);
    if (known != null) {
      return known;
    }
    String text = UTF_8.decode(name.duplicate()).toString();
    int ordinal = ordinals.getOrDefault(text, NO_COLUMN);
    if (ordinal != NO_COLUMN) {
      String earlier = spellings[ordinal];
      if (earlier != null && !earlier.equals(text)) {
        throw BadRecordException.refused(
            "the features '%s' and '%s' match the same column; set spark.sql.caseSensitive"
                .formatted(earlier, text));
      }
      spellings[ordinal] = text;
    }
    if (remembered.size() < MOST_REMEMBERED) {
      // Copy the name, because the next record overwrites its buffer.
      remembered.put(UTF_8.encode(text), ordinal);
    }
    return ordinal;
  }
}
