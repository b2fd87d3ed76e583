package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.LineReader;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.json.JsonFileReader.Layout;
import io.sparkragged.formats.internal.text.values.Conversions;
import io.sparkragged.formats.internal.text.values.TableStats;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The first pass over a JSON file: finds its layout, checks every record, and notes what Spark
 * would misread. Even in FAILFAST mode, Spark drops whatever follows the first value of a line, and
 * the first of two equal keys.
 */
final class JsonStats implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int START_CHARACTERS = 1024;
  private static final int CHUNK_CHARACTERS = 1 << 16;

  /** The start of an array, or of an object that is printed over several lines. */
  private static final Pattern DOCUMENT = Pattern.compile("\\s*(\\[\\s*[{\\]/]|[\\[{]\\s*\\R)");

  final String encoding;
  Layout layout;
  final LineIndex index = new LineIndex();

  /** Without a schema, what the records hold. */
  final JsonFieldStats fields = new JsonFieldStats();

  /** The values of the top-level keys that may hold dates. */
  final TableStats dates = new TableStats();

  /** With a schema, whether any record needs the rewriter for it. */
  boolean needsRewriting;

  private final transient @Nullable JsonRewriter declared;
  private final transient ValueParser values;
  private final transient Set<String> declaredDates = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private JsonStats(
      TextFile file, Charset charset, Layout layout, @Nullable JsonRewriter declared) {
    this.encoding = charset.name();
    this.layout = layout;
    this.declared = declared;
    this.values = ValueParser.of(file.options());
    if (declared != null && declared.type() instanceof StructType schema) {
      Arrays.stream(schema.fields())
          .filter(field -> Conversions.isDateTime(field.dataType()))
          .forEach(field -> declaredDates.add(field.name()));
    }
  }

  /** A {@link TextChecks.Check}. Tries the layouts from the fastest to the most forgiving. */
  static @Nullable JsonStats of(TextFile file, Charset charset, @Nullable JsonRewriter declared)
      throws IOException {
    TextOptions options = file.options();
    Function<Layout, JsonStats> as = layout -> new JsonStats(file, charset, layout, declared);
    boolean isDocument = DOCUMENT.matcher(startOfLine(file.whole(), charset, 1)).lookingAt();
    JsonStats lines = as.apply(Layout.LINES);
    if (!isDocument && !options.flag("multiLine").orElse(false) && lines.addLines(file, charset)) {
      return lines;
    }
    // In a document nothing shows where a broken record ends, and a line with an inner object
    // would pass for a row.
    boolean mayHaveBadLines = options.marksFaults() && !isDocument;
    if (!file.isWhole() && (!mayHaveBadLines || options.flag("multiLine").orElse(false))) {
      return null;
    }
    try {
      JsonStats document = as.apply(Layout.DOCUMENT).addDocument(file, charset);
      return file.isWhole() ? document : null;
    } catch (JsonRecordReader.MalformedException | CharacterCodingException fault) {
      // The first part that is not plain lines starts between records, so its fault shows that the
      // file is no document, unless the record only goes on in the next part.
      boolean goesOn =
          fault instanceof JsonRecordReader.MalformedException malformed
              && malformed.isCutShort
              && file.end() < file.length();
      if (mayHaveBadLines && !goesOn && hasRecordLines(file.whole(), charset)) {
        return as.apply(Layout.LINES_WITH_FAULTS).addLinesWithFaults(file, charset);
      } else if (!file.isWhole()) {
        return null;
      } else if (fault instanceof JsonRecordReader.MalformedException malformed) {
        String line =
            startOfLine(file, charset, malformed.recordLine).lines().findFirst().orElse("");
        throw new TextException(
            "In %s, the record at line %d, %s, %s%s"
                .formatted(
                    file,
                    malformed.recordLine,
                    TextException.quote(line),
                    malformed.getMessage(),
                    malformed.faultLine > 0 ? ", on line " + malformed.faultLine : ""));
      }
      throw fault;
    }
  }

  void addAll(JsonStats other) {
    layout = other.layout == Layout.LINES ? layout : other.layout;
    index.addAll(other.index);
    needsRewriting |= other.needsRewriting;
    fields.addAll(other.fields);
    dates.addAll(other.dates);
  }

  /**
   * Tells whether Spark may take the lines as they are. In a lenient mode, it judges them itself.
   */
  private boolean addLines(TextFile file, Charset charset) throws IOException {
    boolean failsFast = file.options().failsFast();
    try (Reader text = Encodings.decode(file, charset, false)) {
      LineReader lines = new LineReader(text, file.options().maxRecordChars());
      for (String line = lines.next(); line != null; line = lines.next()) {
        if (!addLine(line) && failsFast) {
          return false;
        }
      }
      index.addPart(file, lines.number() - 1);
      return true;
    } catch (LineReader.TooLongException | CharacterCodingException failure) {
      if (failsFast) {
        return false;
      }
      throw failure;
    }
  }

  private JsonStats addLinesWithFaults(TextFile file, Charset charset) throws IOException {
    JsonFactory syntax = JsonSyntax.forgiving(file.options());
    try (Reader text = Encodings.decode(file, charset, true)) {
      LineReader lines = new LineReader(text, file.options().maxRecordChars());
      long count = 0;
      for (List<String> chunk = nextChunk(lines); !chunk.isEmpty(); chunk = nextChunk(lines)) {
        count += chunk.size();
        // A broken line must have no say in the columns' types, so lines are first added on trial.
        JsonStats trial = new JsonStats(file, charset, layout, declared);
        if (chunk.stream().allMatch(line -> !Encodings.isDamaged(line) && trial.addLine(line))) {
          addAll(trial);
        } else {
          for (String line : chunk) {
            addIfSound(line, syntax);
          }
        }
      }
      index.addPart(file, count);
    }
    return this;
  }

  private static List<String> nextChunk(LineReader lines) throws IOException {
    List<String> chunk = new ArrayList<>();
    long size = 0;
    for (String line; size < CHUNK_CHARACTERS && (line = lines.next()) != null; ) {
      chunk.add(line);
      size += line.length() + 1;
    }
    return chunk;
  }

  private void addIfSound(String line, JsonFactory syntax) throws IOException {
    if (JsonSyntax.isRegularLine(line)) {
      addLine(line);
    } else {
      index.addIrregular(line);
      JsonFileReader.recordsOf(line, 0, syntax).stream()
          .filter(record -> record.fault() == null)
          .forEach(record -> addLine(record.text()));
    }
  }

  private JsonStats addDocument(TextFile file, Charset charset) throws IOException {
    TextOptions options = file.options();
    try (Reader text = Encodings.decode(file, charset, false)) {
      JsonRecordReader records =
          new JsonRecordReader(text, JsonSyntax.forgiving(options), options.maxRecordChars());
      for (String record = records.next(); record != null; record = records.next()) {
        addFields(record);
      }
    }
    // Rewriting every record is cheaper than parsing it again to see whether that is needed.
    needsRewriting = true;
    return this;
  }

  private boolean addLine(String line) {
    JsonRewriter rewriter = declared;
    return addFields(line)
        && (rewriter == null
            || JsonSyntax.isOneObject(
                line, record -> needsRewriting |= rewriter.wouldEdit(record)));
  }

  private boolean addFields(String record) {
    return (declared != null && declaredDates.isEmpty())
        || JsonSyntax.isOneObject(record, this::addFields);
  }

  private void addFields(JsonParser record) throws IOException {
    while (record.nextToken() == JsonToken.FIELD_NAME) {
      String key = record.currentName();
      if (record.nextToken() != JsonToken.VALUE_NULL
          && (declared == null || declaredDates.contains(key))) {
        dates.column(JsonRewriter.nameOf(key)).addPossibleDate(record.getText(), values);
      }
      if (declared == null) {
        fields.field(key).add(record);
      } else {
        record.skipChildren();
      }
    }
  }

  private static boolean hasRecordLines(TextFile file, Charset charset) throws IOException {
    int count = 0;
    try (Reader text = Encodings.decode(file, charset, true)) {
      LineReader lines = new LineReader(text, file.options().maxRecordChars());
      for (String line = lines.next(); line != null; line = lines.next(), count++) {
        if (line.startsWith("{") && JsonSyntax.isOneObject(line, JsonParser::skipChildren)) {
          return true;
        }
      }
    }
    // A file of one line cannot have more than one broken record.
    return count == 1 || file.toString().matches("(?is).*\\.(jsonl|ndjson)(\\.\\w+)?");
  }

  /** The first characters from a line on. The line itself may be too long to hold. */
  private static String startOfLine(TextFile file, Charset charset, long line) throws IOException {
    try (LineNumberReader text = new LineNumberReader(Encodings.decode(file, charset, true))) {
      while (text.getLineNumber() + 1 < line && text.read() >= 0) {
        // Reading counts the lines.
      }
      char[] start = new char[START_CHARACTERS];
      return new String(start, 0, IOUtils.read(text, start));
    }
  }
}
