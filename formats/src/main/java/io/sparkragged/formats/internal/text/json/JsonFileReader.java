package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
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
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The second pass over a JSON file: gives the text of each record, for Spark to parse. */
record JsonFileReader(
    String encoding, Layout layout, LineIndex index, @Nullable JsonRewriter rewriter)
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
    return layout == Layout.LINES || index.hasParts();
  }

  @Override
  public IOSupplier<Object[]> rows(TextFile file, Reader text, List<String> columns)
      throws IOException {
    TextOptions options = file.options();
    boolean stops = options.failsFast() && !options.marksFaults();
    boolean marks = options.marksFaults() || options.dropsMalformed();
    IOSupplier<JsonRecord> records =
        layout == Layout.DOCUMENT ? objects(text, options) : lines(file, text);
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

  private static IOSupplier<JsonRecord> objects(Reader text, TextOptions options)
      throws IOException {
    JsonRecordReader objects =
        new JsonRecordReader(text, JsonSyntax.forgiving(options), options.maxRecordChars());
    return () -> {
      String object = objects.next();
      return object == null ? null : new JsonRecord(object, null);
    };
  }

  private IOSupplier<JsonRecord> lines(TextFile split, Reader text) {
    LineReader lines = new LineReader(text, split.options().maxRecordChars());
    JsonFactory syntax = JsonSyntax.forgiving(split.options());
    Deque<JsonRecord> pending = new ArrayDeque<>();
    return new IOSupplier<>() {
      private long linesBefore = -1;

      @Override
      public @Nullable JsonRecord get() throws IOException {
        for (String line; pending.isEmpty() && (line = lines.next()) != null; ) {
          if (layout == Layout.LINES_WITH_FAULTS
              && index.mayBeIrregular(line)
              && !JsonSyntax.isRegularLine(line)) {
            if (linesBefore < 0) {
              linesBefore = index.linesBefore(split, Charset.forName(encoding));
            }
            pending.addAll(recordsOf(line, linesBefore + lines.number(), syntax));
          } else if (!line.isBlank()) {
            return new JsonRecord(line, null);
          }
        }
        return pending.poll();
      }
    };
  }

  /** Returns the objects of one line, or else the line with its fault. */
  static List<JsonRecord> recordsOf(String line, long number, JsonFactory syntax)
      throws IOException {
    if (Encodings.isDamaged(line)) {
      return List.of(new JsonRecord(line, "Line %d %s".formatted(number, Encodings.DAMAGED)));
    }
    List<JsonRecord> records = new ArrayList<>();
    // The line's reader has applied the limit on length.
    try (JsonRecordReader objects =
        new JsonRecordReader(new StringReader(line), syntax, Integer.MAX_VALUE)) {
      for (String object = objects.next(); object != null; object = objects.next()) {
        records.add(new JsonRecord(object, null));
      }
      return records;
    } catch (JsonRecordReader.MalformedException malformed) {
      return List.of(new JsonRecord(line, "Line %d %s".formatted(number, malformed.getMessage())));
    }
  }
}
