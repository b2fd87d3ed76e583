package io.sparkragged.formats.internal.text.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.Conversions;
import io.sparkragged.formats.internal.text.values.Numbers;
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
 * What one field holds in all records of an input that has no schema. It notes only what Spark
 * would misread: keys that differ in letter case, and numbers that a double would change.
 */
final class JsonFieldStats implements Serializable {
  private static final long serialVersionUID = 1;

  private final Map<String, JsonFieldStats> fields = new HashMap<>();
  private @Nullable JsonFieldStats elements;
  private long count;
  private boolean hasText;
  private boolean hasFractions;
  private boolean hasLongWholes;
  private boolean onlyLongs = true;

  /** The longest whole number that a double would round, or the empty string. */
  private String inexact = "";

  /** Reads the value that the parser is at. */
  void add(JsonParser parser) throws IOException {
    count++;
    switch (parser.currentToken()) {
      case START_OBJECT -> {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          JsonFieldStats field = field(parser.currentName());
          parser.nextToken();
          field.add(parser);
        }
      }
      case START_ARRAY -> {
        JsonFieldStats inner = elements();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          inner.add(parser);
        }
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> {
        hasFractions |= parser.currentToken() == JsonToken.VALUE_NUMBER_FLOAT;
        boolean isShortInteger =
            parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && parser.getTextLength() <= Numbers.EXACT_DIGITS;
        if (onlyLongs && !isShortInteger && !parser.getText().equals("NaN")) {
          onlyLongs = Numbers.isLong(parser.getText());
          hasLongWholes |= Numbers.isLongWhole(parser.getText());
        }
        if (parser.getTextLength() > Math.max(Numbers.EXACT_DIGITS, inexact.length())
            && Conversions.isRoundedByDouble(parser.getText())) {
          inexact = parser.getText();
        }
      }
      case VALUE_STRING -> hasText = hasText || parser.getTextLength() > 0;
      case VALUE_TRUE, VALUE_FALSE -> hasText = true;
      default -> {}
    }
  }

  void addAll(JsonFieldStats other) {
    other.fields.forEach((key, stats) -> field(key).addAll(stats));
    if (other.elements != null) {
      elements().addAll(other.elements);
    }
    count += other.count;
    hasText |= other.hasText;
    hasFractions |= other.hasFractions;
    hasLongWholes |= other.hasLongWholes;
    onlyLongs &= other.onlyLongs;
    inexact = other.inexact.length() > inexact.length() ? other.inexact : inexact;
  }

  /** A type for {@link JsonRewriter} if any part needs rewriting. The other parts are NullType. */
  Optional<DataType> typeToRewrite(String column, TextSource source) {
    boolean wouldRound =
        !inexact.isEmpty()
            && (inexact.replace("-", "").length() > DecimalType.MAX_PRECISION()
                || (hasFractions && !source.options().flag("prefersDecimal").orElse(false)));
    boolean isMixed = hasText || elements != null || !fields.isEmpty();
    if (hasFractions && hasLongWholes && onlyLongs && !isMixed) {
      return Optional.of(DataTypes.LongType);
    } else if (wouldRound && !isMixed) {
      source.remarkOnText(column, inexact);
    }
    if (wouldRound || (hasFractions && isMixed)) {
      return Optional.of(DataTypes.StringType);
    }
    return elements == null
        ? structToRewrite(column, source)
        : elements.typeToRewrite(column, source).map(DataTypes::createArrayType);
  }

  /** The commonest spelling of a key names its column, and on a tie the one in lower case. */
  private Optional<DataType> structToRewrite(String column, TextSource source) {
    boolean caseSensitive =
        Boolean.parseBoolean(source.spark().conf().get("spark.sql.caseSensitive"));
    Map<String, List<String>> spellings =
        new TreeMap<>(
            caseSensitive ? Comparator.<String>naturalOrder() : String.CASE_INSENSITIVE_ORDER);
    fields
        .keySet()
        .forEach(key -> spellings.computeIfAbsent(key, unused -> new ArrayList<>()).add(key));
    List<StructField> rewritten = new ArrayList<>();
    boolean needed = false;
    for (List<String> keys : spellings.values()) {
      String commonest =
          Collections.max(
              keys,
              Comparator.comparing((String key) -> field(key).count).thenComparing(key -> key));
      String name = JsonRewriter.nameOf(commonest);
      JsonFieldStats all = new JsonFieldStats();
      keys.forEach(key -> all.addAll(field(key)));
      Optional<DataType> type =
          all.typeToRewrite(column.isEmpty() ? name : column + "." + name, source);
      needed |= type.isPresent() || !keys.equals(List.of(name));
      rewritten.add(DataTypes.createStructField(name, type.orElse(DataTypes.NullType), true));
    }
    return needed ? Optional.of(DataTypes.createStructType(rewritten)) : Optional.empty();
  }

  JsonFieldStats field(String key) {
    return fields.computeIfAbsent(key, unused -> new JsonFieldStats());
  }

  private JsonFieldStats elements() {
    if (elements == null) {
      elements = new JsonFieldStats();
    }
    return elements;
  }
}
