package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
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

  /** Whether a cell of a CSV file is blank or one whole value. */
  static boolean isOneValue(String cell) {
    try (JsonParser parser = CELLS.createParser(cell)) {
      return parser.nextToken() == null || parser.skipChildren().nextToken() == null;
    } catch (IOException malformed) {
      return false;
    }
  }
}
