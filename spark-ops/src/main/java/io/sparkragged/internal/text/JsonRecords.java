package io.sparkragged.internal.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a JSON file, each as one line, however the file lays them out: in an array, one
 * after another, or over many lines. Spark's multiLine mode would hold a whole array in memory, and
 * drop what follows it.
 */
final class JsonRecords implements Iterator<String>, Closeable {
  private final TextFile file;
  private final Charset charset;
  private final JsonFactory factory;
  private final JsonParser parser;
  private long recordLine;
  private @Nullable String next;

  JsonRecords(TextFile file, Charset charset, TextOptions options) throws IOException {
    this.file = file;
    this.charset = charset;
    this.factory =
        JsonLines.parsers()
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
    this.parser = factory.createParser(file.read(charset));
  }

  /** Fails on the first fault, or returns the name of the file's encoding. */
  static String check(TextFile file, TextOptions options) throws IOException {
    Charset charset = StandardCharsets.UTF_8;
    try {
      charset = Encodings.of(file, options);
      try (JsonRecords records = new JsonRecords(file, charset, options)) {
        while (records.read() != null) {
          // Reading is the check.
        }
      }
      return charset.name();
    } catch (CharacterCodingException undecodable) {
      throw Encodings.failure(file, charset);
    } catch (IOException failure) {
      throw new TextException("Cannot read " + file + ": " + failure.getMessage());
    }
  }

  @Override
  public boolean hasNext() {
    try {
      next = next == null ? read() : next;
      return next != null;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    String record = Objects.requireNonNull(next);
    next = null;
    return record;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  private @Nullable String read() throws IOException {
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
        throw malformed("is not a JSON object");
      }
      return copyObject();
    } catch (JsonEOFException cutShort) {
      throw recordLine > 0
          ? malformed("ends too early")
          : new TextException(file + " ends too early, before a '[' or a comment is closed");
    } catch (JsonProcessingException invalid) {
      // After the colon Jackson lists every token that it would have taken.
      throw malformed(
          "is not valid JSON: %s, on line %d"
              .formatted(
                  StringUtils.substringBefore(invalid.getOriginalMessage(), ": ")
                      .replaceAll(" \\(for \\w+ starting.*", ""),
                  parser.currentLocation().getLineNr()));
    }
  }

  private String copyObject() throws IOException {
    StringWriter line = new StringWriter();
    try (JsonGenerator copy = factory.createGenerator(line)) {
      int depth = 0;
      for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
        if (token.isNumeric()) {
          // As text, so that no digit is lost on the way through a double.
          copy.writeNumber(parser.getText());
        } else {
          copy.copyCurrentEvent(parser);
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

  private TextException malformed(String fault) throws IOException {
    long number = recordLine > 0 ? recordLine : parser.currentLocation().getLineNr();
    try (BufferedReader text = new BufferedReader(Encodings.marking(file, charset))) {
      String line = text.lines().skip(Math.max(0, number - 1)).findFirst().orElse("");
      return new TextException(
          "In %s, the record at line %d, %s, %s"
              .formatted(file, number, TextException.quote(line), fault));
    }
  }
}
