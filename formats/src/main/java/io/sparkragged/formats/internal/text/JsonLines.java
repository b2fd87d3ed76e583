package io.sparkragged.formats.internal.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.function.IOConsumer;

/**
 * Tells whether Spark can read JSON input as it is. Even in FAILFAST mode, Spark drops whatever
 * follows the first value of a line and the first of two equal keys.
 */
final class JsonLines {
  private static final JsonFactory PARSERS = parsers().build();
  private static final JsonFactory CELL_PARSERS =
      parsers().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();
  private static final int SAMPLE_BYTES = 1024;

  private JsonLines() {}

  static JsonFactoryBuilder parsers() {
    return new JsonFactoryBuilder()
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);
  }

  /** Looks at the start alone, since an array may be one line too long to hold. */
  static boolean mayBeLines(TextFile file) throws IOException {
    try (InputStream bytes = file.open()) {
      String start = new String(bytes.readNBytes(SAMPLE_BYTES), StandardCharsets.UTF_8);
      return !opensDocument(start) && start.indexOf(0) < 0;
    }
  }

  /** Whether a text starts as an array, or as an object that is printed over several lines. */
  static boolean opensDocument(String start) {
    return start.matches("(?s)\\uFEFF?\\s*(\\[\\s*[{\\]/]|[\\[{]\\s*\\R).*");
  }

  /** Whether Spark, which holds each line whole, would meet one of more bytes than the limit. */
  static boolean hasLongerLine(TextFile file, int limit) throws IOException {
    // Such a line cannot hide between probes that are half the limit apart.
    return findsLongerLine(file, limit, limit / 2) && findsLongerLine(file, limit, 0);
  }

  private static boolean findsLongerLine(TextFile file, int limit, int stride) throws IOException {
    try (InputStream bytes = new BufferedInputStream(file.open())) {
      for (int next = 0; next >= 0; ) {
        bytes.skipNBytes(stride);
        int length = stride;
        for (next = bytes.read(); next >= 0 && next != '\n' && next != '\r'; next = bytes.read()) {
          if (++length > limit) {
            return true;
          }
        }
      }
      return false;
    } catch (EOFException pastTheEnd) {
      return false;
    }
  }

  /** Whether a line is blank or one whole object, in UTF-8. */
  static boolean isWhole(byte[] line) {
    try {
      return readWhole(line, JsonParser::skipChildren);
    } catch (IOException malformed) {
      return false;
    }
  }

  /** Whether a cell is JSON with nothing behind it and no repeated key. */
  static boolean isOneValue(String cell) {
    try (JsonParser parser = CELL_PARSERS.createParser(cell)) {
      return parser.nextToken() == null || parser.skipChildren().nextToken() == null;
    } catch (IOException malformed) {
      return false;
    }
  }

  /** As {@link #isWhole}, but has {@code reader} read the object, and throws what it meets. */
  static boolean readWhole(byte[] line, IOConsumer<JsonParser> reader) throws IOException {
    CharBuffer text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(line));
    try (JsonParser parser = PARSERS.createParser(text.array(), 0, text.length())) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT) {
        return first == null;
      }
      reader.accept(parser);
      return parser.nextToken() == null;
    }
  }
}
