package io.sparkragged.internal.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkragged.kernels.internal.table.ValueIds;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;

/** The format of a saved vocabulary: one JSON object, which any language can read. */
public final class VocabularyJson {
  private static final String FORMAT = "spark-ragged-vocabulary";
  private static final int VERSION = 2;
  private static final JsonMapper JSON =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  private final String name;
  private final IOSupplier<InputStream> bytes;

  /** Takes what errors call the text, and a way to read it more than once. */
  public VocabularyJson(String name, IOSupplier<InputStream> bytes) {
    this.name = name;
    this.bytes = bytes;
  }

  public Terms read() throws IOException {
    try {
      return terms();
    } catch (IllegalArgumentException repeated) {
      throw corrupt(String.valueOf(repeated.getMessage()));
    }
  }

  private Terms terms() throws IOException {
    // The values are never all objects at once, and may come before their type: several readings.
    JsonNode file = parse(VocabularyJson::withoutValues);
    if (!FORMAT.equals(file.path("format").textValue())) {
      throw corrupt("its format is not \"" + FORMAT + "\"");
    }
    JsonNode version = file.path("version");
    if (!version.isInt() || version.intValue() < 1) {
      throw corrupt("its version is not a number from 1 up");
    } else if (version.intValue() > VERSION) {
      throw new IOException(
          "%s is a vocabulary of format version %s, but this release reads only up to version %s; upgrade spark-ragged"
              .formatted(name, version, VERSION));
    }
    DataType type =
        switch (file.path("type").asText()) {
          case "string" -> DataTypes.StringType;
          case "bigint" -> DataTypes.LongType;
          default -> throw corrupt("its type is neither \"string\" nor \"bigint\"");
        };
    if (!file.path("values").isArray()) {
      throw corrupt("it has no list of values");
    }
    ValueIds ids = parse(json -> values(json, type));
    // A lost line would otherwise shift every later id in silence.
    int size = ids.size();
    if (!file.path("size").isInt() || file.path("size").intValue() != size) {
      throw corrupt("its size is not " + size + ", the number of its values and reserved ids");
    }
    int values = size - ValueIds.FIRST;
    if (version.intValue() == 1) {
      return new Terms(type, ids, new long[values], 0);
    }
    JsonNode reserved = file.path("reserved");
    if (!reserved.isInt() || reserved.intValue() < 0 || reserved.intValue() > values) {
      throw corrupt("its \"reserved\" is not a number from 0 to " + values);
    } else if (!file.path("counts").isArray()) {
      throw corrupt("it has no list of counts");
    }
    return new Terms(type, ids, parse(json -> counts(json, values)), reserved.intValue());
  }

  private IOException corrupt(String reason) {
    return new IOException(name + " is not a vocabulary, or is corrupt: " + reason);
  }

  private interface Reading<T> {
    T from(JsonParser json) throws IOException;
  }

  private <T> T parse(Reading<T> reading) throws IOException {
    try (InputStream in = bytes.get();
        JsonParser json = JSON.createParser(in)) {
      return reading.from(json);
    } catch (JsonProcessingException e) {
      throw corrupt(
          "it is not one whole JSON value"
              + (e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr()));
    } catch (CharConversionException e) {
      throw corrupt("it is not text");
    }
  }

  /** Reads the file's object, but leaves its lists empty. */
  private static JsonNode withoutValues(JsonParser json) throws IOException {
    ObjectNode fields = JSON.createObjectNode();
    if (json.nextToken() == JsonToken.START_OBJECT) {
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (json.nextToken() == JsonToken.START_ARRAY) {
          json.skipChildren();
          fields.putArray(name);
        } else {
          fields.set(name, json.readValueAsTree());
        }
      }
      if (json.nextToken() != null) {
        throw new JsonParseException(json, "more follows the object");
      }
    }
    return fields;
  }

  private static void seek(JsonParser json, String field) throws IOException {
    json.nextToken();
    while (json.nextValue() != null && !field.equals(json.currentName())) {
      json.skipChildren();
    }
  }

  private static boolean isAtLong(JsonParser json) throws IOException {
    return json.hasToken(JsonToken.VALUE_NUMBER_INT)
        && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER;
  }

  private ValueIds values(JsonParser json, DataType type) throws IOException {
    seek(json, "values");
    ValueIds.Numbering numbering = new ValueIds.Numbering(type instanceof StringType);
    while (json.nextToken() != JsonToken.END_ARRAY) {
      if (type instanceof StringType && json.hasToken(JsonToken.VALUE_STRING)) {
        numbering.add(json.getText().getBytes(UTF_8));
      } else if (type instanceof LongType && isAtLong(json)) {
        numbering.add(json.getLongValue());
      } else {
        throw corrupt("the value of id " + numbering.size() + " is not a " + type.catalogString());
      }
    }
    return numbering.finish();
  }

  private long[] counts(JsonParser json, int values) throws IOException {
    seek(json, "counts");
    long[] counts = new long[values];
    int read = 0;
    for (; json.nextToken() != JsonToken.END_ARRAY && read < values; read++) {
      if (!isAtLong(json) || json.getLongValue() < 0) {
        throw corrupt("the count of id " + (ValueIds.FIRST + read) + " is not a number from 0 up");
      }
      counts[read] = json.getLongValue();
    }
    if (read < values || !json.hasToken(JsonToken.END_ARRAY)) {
      throw corrupt("it does not have one count for each of its " + values + " values");
    }
    return counts;
  }

  public static void print(Terms terms, OutputStream out) throws IOException {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines));
      json.writeStartObject();
      json.writeStringField("format", FORMAT);
      json.writeNumberField("version", VERSION);
      json.writeStringField("type", terms.type().catalogString());
      json.writeNumberField("size", terms.ids().size());
      json.writeNumberField("reserved", terms.reserved());
      json.writeObjectField("values", terms.values());
      json.writeObjectField("counts", terms.counts());
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }
}
