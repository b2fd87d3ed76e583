package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.input_file_name;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.ForeachFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Checks that each line of JSON input is one whole record.
 *
 * <p>Even in FAILFAST mode, Spark drops whatever follows the first value of a line and the first of
 * two equal keys, and its errors name neither the line nor the cure.
 */
final class JsonLines {
  private static final int LONGEST_QUOTE = 80;
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final JsonFactory PARSERS = lenientParsers();

  private JsonLines() {}

  /** Fails on a bad line, unless the options say that the files are to be read in another way. */
  static void check(SparkSession spark, String path, Map<String, String> options) {
    if (Boolean.parseBoolean(options.get("multiLine"))
        || !options.getOrDefault("mode", "FAILFAST").equalsIgnoreCase("FAILFAST")
        || Stream.of("encoding", "charset").anyMatch(options::containsKey)) {
      return;
    }
    spark
        .read()
        .options(options)
        .schema("_line string")
        .text(path)
        .select(col("_line").cast("binary"), input_file_name())
        .foreach((ForeachFunction<Row>) row -> checkLine(row.getAs(0), row.getString(1)));
  }

  private static void checkLine(byte[] line, String file) throws IOException {
    Optional<String> fault = fault(line);
    if (fault.isPresent()) {
      String quote = new String(line, UTF_8).replace("\0", "").strip();
      throw new JobFailedException(
          "In %s, the line '%s' %s"
              .formatted(
                  new Path(URI.create(file)),
                  StringUtils.abbreviate(quote, LONGEST_QUOTE),
                  fault.get()));
    }
  }

  private static Optional<String> fault(byte[] line) throws IOException {
    String notUtf8 = "is not UTF-8; save the file as UTF-8";
    CharBuffer text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(line));
    } catch (CharacterCodingException wrongEncoding) {
      return Optional.of(notUtf8);
    }
    // UTF-16 and UTF-32 put a zero byte beside each ASCII character.
    if (line.length > 1 && (line[0] == 0 || line[1] == 0)) {
      return Optional.of(notUtf8);
    }
    int start = text.length() > 0 && text.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
    try (JsonParser parser = PARSERS.createParser(text.array(), start, text.length() - start)) {
      return fault(parser);
    }
  }

  private static Optional<String> fault(JsonParser parser) throws IOException {
    JsonToken first = null;
    try {
      first = parser.nextToken();
      if (first == null) {
        return Optional.empty();
      }
      if (!first.isStructStart()) {
        return Optional.of("is not a JSON object");
      }
      parser.skipChildren();
      return parser.nextToken() == null
          ? Optional.empty()
          : Optional.of("holds more than one JSON value; put each on a line of its own");
    } catch (JsonEOFException cutShort) {
      return Optional.of(
          first == JsonToken.START_ARRAY
              ? "ends too early; read a JSON array over several lines with --read-option multiLine=true"
              : "ends too early; each record must be whole on one line");
    } catch (JsonProcessingException malformed) {
      // After the colon Jackson lists every token that it would have taken.
      return Optional.of(
          "is not valid JSON: "
              + StringUtils.substringBefore(malformed.getOriginalMessage(), ": "));
    }
  }

  /** Which dialect is allowed is for Spark's reader and its options to decide. */
  private static JsonFactory lenientParsers() {
    JsonFactoryBuilder builder = new JsonFactoryBuilder();
    builder.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
    builder.enable(
        JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
        JsonReadFeature.ALLOW_JAVA_COMMENTS,
        JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
        JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
        JsonReadFeature.ALLOW_SINGLE_QUOTES,
        JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
        JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES);
    return builder.build();
  }
}
