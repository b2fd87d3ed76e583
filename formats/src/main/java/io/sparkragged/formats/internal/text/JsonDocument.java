package io.sparkragged.formats.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * A JSON file that has been checked.
 *
 * @param hasBadLines whether it has a record on each line, and some are to be set aside
 */
record JsonDocument(TextFile file, String encoding, boolean hasBadLines) implements Serializable {
  static final String NO_PARTITIONS = "{}";
  private static final int QUOTED_CHARACTERS = 1000;

  /** Fails on the first fault, unless that can be set aside. */
  static JsonDocument checked(TextFile file, TextOptions options) throws IOException {
    try {
      Charset charset = Encodings.of(file, options);
      try (JsonRecords records = new JsonRecords(file.read(charset), options)) {
        while (records.next() != null) {
          // Reading is the check.
        }
        return new JsonDocument(file, charset.name(), false);
      } catch (JsonRecords.Malformed | CharacterCodingException fault) {
        if (options.marksFaults() && hasRecordLines(file, charset, options)) {
          return new JsonDocument(file, charset.name(), true);
        }
        throw fault instanceof JsonRecords.Malformed malformed
            ? failure(file, charset, malformed)
            : Encodings.failure(file, charset);
      }
    } catch (IOException failure) {
      throw TextException.unreadable(file, failure);
    }
  }

  /** Returns rows of {@link TextRecords#SCHEMA}, given the partitions' values as a JSON object. */
  Iterator<Row> records(TextOptions options, String partitions) throws IOException {
    Reader text = Encodings.text(file, Charset.forName(encoding), options);
    if (!hasBadLines) {
      return TextRecords.of(file, text, new JsonRecords(text, options)::next)
          .map(record -> row(merge(record, partitions), null))
          .iterator();
    }
    BoundedLines lines = new BoundedLines(text, options.longestRecord());
    return TextRecords.of(file, text, lines::next)
        .flatMap(line -> rows(line, lines.number(), options, partitions).stream())
        .iterator();
  }

  private List<Row> rows(String line, long number, TextOptions options, String partitions) {
    if (Encodings.isDamaged(line)) {
      return List.of(row(line, "Line %d %s".formatted(number, Encodings.DAMAGED)));
    }
    List<Row> rows = new ArrayList<>();
    try (JsonRecords records = new JsonRecords(new StringReader(line), options)) {
      for (String record = records.next(); record != null; record = records.next()) {
        rows.add(row(merge(record, partitions), null));
      }
      return rows;
    } catch (JsonRecords.Malformed malformed) {
      return List.of(row(line, "Line %d %s".formatted(number, malformed.getMessage())));
    } catch (IOException failure) {
      throw TextException.unreadable(file, failure);
    }
  }

  private Row row(String record, @Nullable String fault) {
    return RowFactory.create(record, fault, file.uri().toString());
  }

  /** Adds the fields of one object to another. */
  static String merge(String record, String partitions) {
    String object = record.strip();
    if (partitions.equals(NO_PARTITIONS) || !object.startsWith("{") || !object.endsWith("}")) {
      return record;
    }
    String open = object.substring(0, object.length() - 1).strip();
    return open.equals("{") ? partitions : open + "," + partitions.substring(1);
  }

  /**
   * In an array, or among objects that span lines, nothing shows where a broken record ends, and a
   * line with an inner object would pass for a row.
   */
  private static boolean hasRecordLines(TextFile file, Charset charset, TextOptions options)
      throws IOException {
    try (Reader text = Encodings.marking(file, charset)) {
      BoundedLines lines = new BoundedLines(text, options.longestRecord());
      String first = lines.peekStart();
      if (JsonLines.opensDocument(first)) {
        return false;
      }
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (line.startsWith("{") && JsonLines.isWhole(line.getBytes(UTF_8))) {
          return true;
        }
      }
      // A lone line cannot be mistaken for more records than it is.
      return lines.number() == 1 || file.toString().matches("(?is).*\\.(jsonl|ndjson)(\\.\\w+)?");
    }
  }

  private static TextException failure(TextFile file, Charset charset, JsonRecords.Malformed fault)
      throws IOException {
    try (Reader text = Encodings.marking(file, charset)) {
      String line = new BoundedLines(text, QUOTED_CHARACTERS).startOf(fault.recordLine);
      return new TextException(
          "In %s, the record at line %d, %s, %s%s"
              .formatted(
                  file,
                  fault.recordLine,
                  TextException.quote(line),
                  fault.getMessage(),
                  fault.faultLine > 0 ? ", on line " + fault.faultLine : ""));
    }
  }
}
