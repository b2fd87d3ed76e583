package io.sparkragged.formats.internal.text;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/**
 * What stands at one place in the records of an input that has no schema, as far as Spark would
 * misread it: keys that differ in letter case, and numbers that a double would change.
 */
final class JsonShape implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, JsonShape> fields = new HashMap<>();
  private @Nullable JsonShape elements;
  private long count;
  private boolean hasText;
  private boolean hasFractions;

  /** The longest whole number that a double would round, or nothing. */
  private String inexact = "";

  /** Reads the value that the parser is at. */
  void add(JsonParser parser) throws IOException {
    count++;
    switch (parser.currentToken()) {
      case START_OBJECT -> {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          JsonShape field = field(parser.currentName());
          parser.nextToken();
          field.add(parser);
        }
      }
      case START_ARRAY -> {
        JsonShape inner = elements();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          inner.add(parser);
        }
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        hasFractions |= parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT;
        if (parser.getTextLength() > Math.max(Numbers.EXACT_DIGITS, inexact.length())
            && Values.isRoundedByDouble(parser.getText())) {
          inexact = parser.getText();
        }
      }
      case VALUE_STRING -> hasText = hasText || parser.getTextLength() > 0;
      case VALUE_TRUE, VALUE_FALSE -> hasText = true;
      default -> {}
    }
  }

  void addAll(JsonShape other) {
    other.fields.forEach((key, shape) -> field(key).addAll(shape));
    if (other.elements != null) {
      elements().addAll(other.elements);
    }
    count += other.count;
    hasText |= other.hasText;
    hasFractions |= other.hasFractions;
    inexact = other.inexact.length() > inexact.length() ? other.inexact : inexact;
  }

  /** A type for {@link JsonFitter} if any part needs one; the other parts are void. */
  Optional<DataType> typeToFit(String column, TextSource source) {
    boolean wouldRound =
        !inexact.isEmpty()
            && (inexact.replace("-", "").length() > DecimalType.MAX_PRECISION()
                || (hasFractions && !source.options().flag("prefersDecimal").orElse(false)));
    boolean isMixed = hasText || elements != null || !fields.isEmpty();
    if (wouldRound && !isMixed) {
      source.remarkOnText(column, inexact);
    }
    if (wouldRound || (hasFractions && isMixed)) {
      return Optional.of(DataTypes.StringType);
    }
    return elements == null
        ? structToFit(column, source)
        : elements.typeToFit(column, source).map(DataTypes::createArrayType);
  }

  /** The commonest spelling of a key names its column, and of two such the one in lower case. */
  private Optional<DataType> structToFit(String column, TextSource source) {
    boolean caseSensitive =
        Boolean.parseBoolean(source.spark().conf().get("spark.sql.caseSensitive"));
    Map<String, List<String>> spellings =
        new TreeMap<>(
            caseSensitive ? Comparator.<String>naturalOrder() : String.CASE_INSENSITIVE_ORDER);
    fields
        .keySet()
        .forEach(key -> spellings.computeIfAbsent(key, unused -> new ArrayList<>()).add(key));
    List<StructField> toFit = new ArrayList<>();
    boolean needed = false;
    for (List<String> keys : spellings.values()) {
      String commonest =
          Collections.max(
              keys,
              Comparator.comparing((String key) -> field(key).count).thenComparing(key -> key));
      String name = JsonFitter.nameOf(commonest);
      JsonShape all = new JsonShape();
      keys.forEach(key -> all.addAll(field(key)));
      Optional<DataType> type =
          all.typeToFit(column.isEmpty() ? name : column + "." + name, source);
      needed |= type.isPresent() || !keys.equals(List.of(name));
      toFit.add(DataTypes.createStructField(name, type.orElse(DataTypes.NullType), true));
    }
    return needed ? Optional.of(DataTypes.createStructType(toFit)) : Optional.empty();
  }

  private JsonShape field(String key) {
    return fields.computeIfAbsent(key, unused -> new JsonShape());
  }

  private JsonShape elements() {
    if (elements == null) {
      elements = new JsonShape();
    }
    return elements;
  }
}
