package io.sparkragged.internal.text;

import static org.apache.spark.sql.functions.col;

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
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Tells whether Spark can read JSON input as it is. Even in FAILFAST mode, Spark drops whatever
 * follows the first value of a line and the first of two equal keys.
 */
final class JsonLines {
  private static final JsonFactory PARSERS = parsers().build();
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

  /** Whether each line is blank or one whole object, in UTF-8. */
  static boolean areWhole(Dataset<Row> lines) {
    return lines
        .select(col(lines.columns()[0]).cast("binary"))
        .filter((FilterFunction<Row>) row -> !isWhole(row.getAs(0)))
        .isEmpty();
  }

  static boolean isWhole(byte[] line) {
    try {
      CharBuffer text = StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(line));
      try (JsonParser parser = PARSERS.createParser(text.array(), 0, text.length())) {
        JsonToken first = parser.nextToken();
        return first == null
            || (first == JsonToken.START_OBJECT && parser.skipChildren().nextToken() == null);
      }
    } catch (IOException malformed) {
      return false;
    }
  }
}
