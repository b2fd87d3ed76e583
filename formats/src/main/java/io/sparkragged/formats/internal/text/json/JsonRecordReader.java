package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.sparkragged.formats.internal.text.LineReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a JSON file, each as one line, however the file lays them out: in an array, one
 * after another, or over many lines. Spark's multiLine mode would hold a whole array in memory, and
 * drop what follows it.
 */
final class JsonRecordReader implements Closeable {
  private final JsonFactory factory;
  private final JsonParser parser;
  private final int maxRecordChars;
  private long recordLine;

  /** The message says what is wrong with the record, as in "ends too early". */
  static final class MalformedException extends IOException {
    private static final long serialVersionUID = 1;

    final long recordLine;

    /** Where the parser stopped, or 0 if that would not help the user. */
    final long faultLine;

    /** Whether more text could have completed the record. */
    final boolean isCutShort;

    MalformedException(String fault, long recordLine, long faultLine, boolean isCutShort) {
      super(fault);
      this.isCutShort = isCutShort;
      this.recordLine = recordLine;
      this.faultLine = faultLine;
    }
  }

  JsonRecordReader(Reader text, JsonFactory factory, int maxRecordChars) throws IOException {
    this.maxRecordChars = maxRecordChars;
    this.factory = factory;
    this.parser = factory.createParser(text);
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  /** The next object, or null at the end. */
  @Nullable String next() throws IOException {
    recordLine = 0;
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY
          || (token == JsonToken.START_ARRAY && parser.getParsingContext().getParent().inRoot())) {
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      recordLine = parser.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw malformed("is not a JSON object", 0, false);
      }
      return copyObject();
    } catch (JsonEOFException cutShort) {
      throw malformed(
          recordLine > 0 ? "ends too early" : "ends too early, before a '[' or a comment is closed",
          0,
          true);
    } catch (JsonProcessingException invalid) {
      // After the colon Jackson lists every token that it would have taken.
      throw malformed(
          "is not valid JSON: "
              + StringUtils.substringBefore(invalid.getOriginalMessage(), ": ")
                  .replaceAll(" \\(for \\w+ starting.*", ""),
          parser.currentLocation().getLineNr(),
          // Between two entries, Jackson reports the end without a JsonEOFException.
          invalid.getOriginalMessage().contains("end-of-input"));
    }
  }

  static void copyToken(JsonParser parser, JsonGenerator copy) throws IOException {
    if (parser.currentToken().isNumeric()) {
      // As text, so that no digit is lost on the way through a double.
      copy.writeNumber(parser.getText());
    } else {
      copy.copyCurrentEvent(parser);
    }
  }

  private String copyObject() throws IOException {
    StringWriter line = new StringWriter();
    try (JsonGenerator copy = factory.createGenerator(line)) {
      int depth = 0;
      for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
        copyToken(parser, copy);
        if (line.getBuffer().length() + copy.getOutputBuffered() > maxRecordChars) {
          throw new LineReader.TooLongException(recordLine, maxRecordChars);
        }
        if (token.isStructStart()) {
          depth++;
        } else if (token.isStructEnd() && --depth == 0) {
          break;
        }
      }
    }
    return line.toString();
  }

  private MalformedException malformed(String fault, long faultLine, boolean isCutShort) {
    long line = recordLine > 0 ? recordLine : parser.currentLocation().getLineNr();
    return new MalformedException(fault, line, faultLine, isCutShort);
  }
}
