package io.sparkragged.internal.vocabulary;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.sparkragged.kernels.internal.table.ValueIds;
import java.io.CharConversionException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;

/** A saved vocabulary: one JSON object, which any language can read. */
public final class VocabularyFile {
  private static final String FORMAT = "spark-ragged-vocabulary";
  private static final int VERSION = 1;
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private final FileSystem files;
  private final Path path;

  public VocabularyFile(SparkSession spark, Path path) throws IOException {
    files = path.getFileSystem(spark.sessionState().newHadoopConf());
    this.path = path;
  }

  public Terms read() throws IOException {
    JsonNode file = parse();
    if (!FORMAT.equals(file.path("format").textValue())) {
      throw corrupt("its format is not \"" + FORMAT + "\"");
    }
    JsonNode version = file.path("version");
    if (!version.isInt() || version.intValue() < 1) {
      throw corrupt("its version is not a number from 1 up");
    } else if (version.intValue() > VERSION) {
      throw new IOException(
          "%s is a vocabulary of format version %s, but this release reads only version %s; upgrade spark-ragged"
              .formatted(path, version, VERSION));
    }
    DataType type =
        switch (file.path("type").asText()) {
          case "string" -> DataTypes.StringType;
          case "bigint" -> DataTypes.LongType;
          default -> throw corrupt("its type is neither \"string\" nor \"bigint\"");
        };
    List<Object> values = values(file.path("values"), type);
    // A lost line would otherwise shift every later id in silence.
    int size = ValueIds.FIRST + values.size();
    if (!file.path("size").isInt() || file.path("size").intValue() != size) {
      throw corrupt("its size is not " + size + ", the number of its values and reserved ids");
    }
    return new Terms(type, values);
  }

  public void write(Terms terms, boolean overwrite) throws IOException {
    boolean exists = files.exists(path);
    if (exists && !(overwrite && files.getFileStatus(path).isFile())) {
      throw new FileAlreadyExistsException(path + (overwrite ? " is a folder" : " already exists"));
    }
    Path draft = new Path(path.getParent(), ".vocabulary-" + UUID.randomUUID());
    try (OutputStream out = withoutChecksums().create(draft, false)) {
      print(terms, out);
    } catch (IOException e) {
      files.delete(draft, false);
      throw e;
    }
    if ((exists && !files.delete(path, false)) || !files.rename(draft, path)) {
      throw new IOException("The vocabulary is in " + draft + " but could not be moved to " + path);
    }
  }

  public IOException corrupt(String reason) {
    return new IOException(path + " is not a vocabulary, or is corrupt: " + reason);
  }

  /** A local disk would keep a checksum in a file of its own, which an edit by hand outdates. */
  private FileSystem withoutChecksums() {
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }

  private JsonNode parse() throws IOException {
    if (files.getFileStatus(path).isDirectory()) {
      throw new FileNotFoundException(path + " is a folder, but a vocabulary is one file");
    }
    try (InputStream in = withoutChecksums().open(path)) {
      return JSON.readTree(in);
    } catch (JsonProcessingException e) {
      throw corrupt(
          "it is not one whole JSON value"
              + (e.getLocation() == null ? "" : ", at line " + e.getLocation().getLineNr()));
    } catch (CharConversionException e) {
      throw corrupt("it is not text");
    }
  }

  private List<Object> values(JsonNode array, DataType type) throws IOException {
    if (!array.isArray()) {
      throw corrupt("it has no list of values");
    }
    List<Object> values = new ArrayList<>();
    for (JsonNode value : array) {
      if (type instanceof StringType && value.isTextual()) {
        values.add(value.textValue());
      } else if (type instanceof LongType && value.isIntegralNumber() && value.canConvertToLong()) {
        values.add(value.longValue());
      } else {
        throw corrupt(
            "the value of id "
                + (ValueIds.FIRST + values.size())
                + " is not a "
                + type.catalogString());
      }
    }
    return values;
  }

  private static void print(Terms terms, OutputStream out) throws IOException {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    try (JsonGenerator json = JSON.createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.setPrettyPrinter(
          new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines));
      json.writeStartObject();
      json.writeStringField("format", FORMAT);
      json.writeNumberField("version", VERSION);
      json.writeStringField("type", terms.type().catalogString());
      json.writeNumberField("size", ValueIds.FIRST + terms.values().size());
      json.writeObjectField("values", terms.values());
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }
}
