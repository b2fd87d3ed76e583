package io.sparkragged.formats.internal.text.json;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.LineReader;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextScan;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The second pass over a JSON file: gives the text of each record, for Spark to parse. */
record JsonFileReader(String encoding, Layout layout, @Nullable JsonRewriter rewriter)
    implements TextScan.FileReader {
  /** The column with the record as Spark is to parse it. */
  static final String JSON = FaultColumns.named("json");

  static final StructType COLUMNS =
      new StructType()
          .add(JSON, "string")
          .add(FaultColumns.RECORD, "string")
          .add(FaultColumns.FAULT, "string");

  enum Layout {
    /** Each line is a record that Spark can parse as it is. */
    LINES,
    /** The file is valid for {@link JsonRecordReader}. */
    DOCUMENT,
    /** Each line is such a document, or else a bad row. */
    LINES_WITH_FAULTS
  }

  /** A record, and what is wrong with it or null. */
  record JsonRecord(String text, @Nullable String fault) {}

  /** Whether Spark's own reader can read the file. */
  boolean isPlain() {
    return rewriter == null && layout == Layout.LINES && encoding.equals("UTF-8");
  }

  @Override
  public boolean isSplittable() {
    return layout == Layout.LINES;
  }

  @Override
  public IOSupplier<Object[]> rows(TextFile file, Reader text, List<String> columns)
      throws IOException {
    TextOptions options = file.options();
    boolean stops = options.failsFast() && !options.marksFaults();
    boolean marks = options.marksFaults() || options.dropsMalformed();
    IOSupplier<JsonRecord> records = records(text, layout, options);
    int[] picked = columns.stream().mapToInt(COLUMNS::fieldIndex).toArray();
    return () -> {
      JsonRecord record = records.get();
      if (record == null) {
        return null;
      }
      JsonRecord rewritten =
          rewriter == null || record.fault() != null ? record : rewriter.rewrite(record.text(), "");
      if (stops && rewritten.fault() != null) {
        throw TextException.ofOneValue(rewritten.fault());
      }
      @Nullable Object[] all = {rewritten.text(), record.text(), marks ? rewritten.fault() : null};
      return Arrays.stream(picked).mapToObj(i -> all[i]).toArray();
    };
  }

  /** Supplies the records, and then null. */
  static IOSupplier<JsonRecord> records(Reader text, Layout layout, TextOptions options)
      throws IOException {
    if (layout == Layout.DOCUMENT) {
      JsonRecordReader objects = new JsonRecordReader(text, options);
      return () -> {
        String object = objects.next();
        return object == null ? null : new JsonRecord(object, null);
      };
    }
    LineReader lines = new LineReader(text, options.maxRecordChars());
    Deque<JsonRecord> pending = new ArrayDeque<>();
    return () -> {
      for (String line; pending.isEmpty() && (line = lines.next()) != null; ) {
        if (layout == Layout.LINES_WITH_FAULTS) {
          pending.addAll(recordsOf(line, lines.number(), options));
        } else if (!line.isBlank()) {
          return new JsonRecord(line, null);
        }
      }
      return pending.poll();
    };
  }

  private static List<JsonRecord> recordsOf(String line, long number, TextOptions options)
      throws IOException {
    if (Encodings.isDamaged(line)) {
      return List.of(new JsonRecord(line, "Line %d %s".formatted(number, Encodings.DAMAGED)));
    }
    List<JsonRecord> records = new ArrayList<>();
    try (JsonRecordReader objects = new JsonRecordReader(new StringReader(line), options)) {
      for (String object = objects.next(); object != null; object = objects.next()) {
        records.add(new JsonRecord(object, null));
      }
      return records;
    } catch (JsonRecordReader.MalformedException malformed) {
      return List.of(new JsonRecord(line, "Line %d %s".formatted(number, malformed.getMessage())));
    }
  }
}
