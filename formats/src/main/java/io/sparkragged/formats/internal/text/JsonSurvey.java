package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.functions.col;

import com.fasterxml.jackson.core.JsonParser;
import io.sparkragged.bridge.internal.Tasks;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One pass over lines of JSON, which finds what Spark's reader would make of them. */
final class JsonSurvey implements Serializable {
  private static final long serialVersionUID = 1;

  /** Whether each line is blank or one whole object, in UTF-8. */
  boolean whole = true;

  boolean decodable = true;

  private final JsonShape shape = new JsonShape();
  private final @Nullable JsonFitter declared;
  private boolean needsEdits;

  private JsonSurvey(@Nullable JsonFitter declared) {
    this.declared = declared;
  }

  /** Takes the lines from the first column. */
  static JsonSurvey of(TextSource source, Dataset<Row> lines) {
    JsonFitter declared = source.schema().map(schema -> fitter(source, schema)).orElse(null);
    boolean failsFast = source.options().failsFast();
    JavaRDD<JsonSurvey> parts =
        lines
            .select(col(lines.columns()[0]).cast("binary"))
            .as(Encoders.BINARY())
            .javaRDD()
            .mapPartitions(part -> List.of(ofPart(part, declared, failsFast)).iterator());
    JsonSurvey all = new JsonSurvey(declared);
    for (JsonSurvey part : Tasks.collect(parts, part -> part, JsonSurvey.class)) {
      all.whole &= part.whole;
      all.decodable &= part.decodable;
      all.needsEdits |= part.needsEdits;
      all.shape.addAll(part.shape);
    }
    return all;
  }

  static JsonFitter fitter(TextSource source, DataType type) {
    return new JsonFitter(
        type, source.schema().isPresent(), Spellings.of(source.options()), source.zone());
  }

  /** What the lines must pass through, unless Spark reads them rightly as they are. */
  Optional<JsonFitter> fitter(TextSource source) {
    return declared == null
        ? shape.typeToFit("", source).map(type -> fitter(source, type))
        : Optional.of(declared).filter(fitter -> needsEdits);
  }

  private static JsonSurvey ofPart(
      Iterator<byte[]> lines, @Nullable JsonFitter declared, boolean failsFast) {
    JsonSurvey survey = new JsonSurvey(declared);
    while ((survey.whole || !failsFast) && lines.hasNext()) {
      try {
        survey.whole &= JsonLines.readWhole(lines.next(), survey::add);
      } catch (IOException malformed) {
        survey.whole = false;
        survey.decodable &= !(malformed instanceof CharacterCodingException);
      }
    }
    return survey;
  }

  private void add(JsonParser record) throws IOException {
    if (declared == null) {
      shape.add(record);
    } else {
      needsEdits |= declared.wouldEdit(record);
    }
  }
}
