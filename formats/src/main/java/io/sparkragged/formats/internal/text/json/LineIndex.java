package io.sparkragged.formats.internal.text.json;

import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.LineReader;
import io.sparkragged.formats.internal.text.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.TreeMap;

/**
 * What the first pass notes of a file's lines, so that the second can read the file in splits,
 * check only a few lines again, and still give a bad line's number.
 */
final class LineIndex implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int HASH_MASK = 0xFFFF;
  private static final int HASHED_CHARACTERS = 32;

  /** Hashes of the lines that are not exactly one object. They take at most 8 KB. */
  private final BitSet irregular = new BitSet();

  /** The number of lines in each part of the file, by the part's offset. */
  private final TreeMap<Long, Long> lineCounts = new TreeMap<>();

  void addIrregular(String line) {
    irregular.set(hash(line));
  }

  void addPart(TextFile part, long lineCount) {
    lineCounts.put(part.start(), lineCount);
  }

  void addAll(LineIndex other) {
    irregular.or(other.irregular);
    lineCounts.putAll(other.lineCounts);
  }

  boolean mayBeIrregular(String line) {
    return irregular.get(hash(line));
  }

  /** Without parts, each split would have to count lines from the start of the file. */
  boolean hasParts() {
    return lineCounts.size() > 1;
  }

  /** Counts the lines before a split, reading only from the start of the part that it begins in. */
  long linesBefore(TextFile split, Charset charset) throws IOException {
    long part = lineCounts.floorKey(split.start());
    long count = lineCounts.headMap(part).values().stream().mapToLong(Long::longValue).sum();
    if (part < split.start()) {
      try (Reader text = Encodings.decode(split.part(part, split.start()), charset, true)) {
        LineReader lines = new LineReader(text, split.options().maxRecordChars());
        while (lines.next() != null) {
          count++;
        }
      }
    }
    return count;
  }

  /** The length and the start tell most lines apart, and a collision only costs a second check. */
  private static int hash(String line) {
    String start = line.substring(0, Math.min(line.length(), HASHED_CHARACTERS));
    return (31 * start.hashCode() + line.length()) & HASH_MASK;
  }
}
