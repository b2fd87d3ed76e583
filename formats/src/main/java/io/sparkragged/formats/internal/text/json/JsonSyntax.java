package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.sparkragged.formats.internal.text.Encodings;
import io.sparkragged.formats.internal.text.TextOptions;
import java.io.IOException;
import org.apache.commons.io.function.IOConsumer;

/** The JSON that we accept: as Spark's parser does, but without repeated keys or trailing text. */
final class JsonSyntax {
  private static final JsonFactory LINES = strict().build();
  private static final JsonFactory CELLS =
      strict().enable(JsonReadFeature.ALLOW_SINGLE_QUOTES).build();

  private JsonSyntax() {}

  static JsonFactoryBuilder strict() {
    return new JsonFactoryBuilder()
        .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);
  }

  /** Also takes what people write by hand, such as comments and single quotes. */
  static JsonFactory forgiving(TextOptions options) {
    return strict()
        .enable(
            JsonReadFeature.ALLOW_JAVA_COMMENTS,
            JsonReadFeature.ALLOW_SINGLE_QUOTES,
            JsonReadFeature.ALLOW_TRAILING_COMMA,
            JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
        // These three can change or merge values, so they stay the user's choice.
        .configure(
            JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
            options.flag("allowNumericLeadingZeros").orElse(false))
        .configure(
            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
            options.flag("allowUnquotedControlChars").orElse(false))
        .configure(
            JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
            options.flag("allowBackslashEscapingAnyCharacter").orElse(false))
        .build();
  }

  /** Whether a line is blank or one whole object, which {@code reader} must read to its end. */
  static boolean isOneObject(String line, IOConsumer<JsonParser> reader) {
    try (JsonParser parser = LINES.createParser(line)) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        reader.accept(parser);
        parser.nextToken();
      }
      return !parser.hasCurrentToken();
    } catch (IOException malformed) {
      return false;
    }
  }

  /** Whether Spark can take a leniently decoded line as it is. */
  static boolean isRegularLine(String line) {
    return !Encodings.isDamaged(line) && isOneObject(line, JsonParser::skipChildren);
  }

  /** Whether a cell of a CSV file is blank or one whole value. */
  static boolean isOneValue(String cell) {
    try (JsonParser parser = CELLS.createParser(cell)) {
      return parser.nextToken() == null || parser.skipChildren().nextToken() == null;
    } catch (IOException malformed) {
      return false;
    }
  }
}
