package io.sparkragged.formats.internal.text;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Matches the user's schema to a header. */
final class Headers {
  private Headers() {}

  /** The fields that the files must hold: those of the schema, if any, but for the partitions. */
  static List<StructField> declared(Optional<StructType> schema, List<String> partitions) {
    return schema.stream()
        .flatMap(given -> Arrays.stream(given.fields()))
        .filter(field -> find(field.name(), partitions).isEmpty())
        .toList();
  }

  /**
   * The field for each name in the header that the schema covers, in the schema's order. Fields go
   * by name if the header has them all. Otherwise they rename the columns, by position, as in
   * Spark.
   */
  static Map<String, StructField> match(List<StructField> fields, List<String> header) {
    Optional<String> absent =
        fields.stream()
            .map(StructField::name)
            .filter(name -> find(name, header).isEmpty())
            .findFirst();
    Map<String, StructField> matched = new LinkedHashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      Optional<String> named = find(fields.get(i).name(), header);
      if (absent.isPresent()
          && (fields.size() != header.size()
              || !named.orElse(header.get(i)).equals(header.get(i)))) {
        throw new TextException(
            "--schema names the column '%s', but the file has %s; use its names, or give one column for each in order"
                .formatted(absent.get(), String.join(", ", header)));
      }
      matched.put(named.isPresent() ? named.get() : header.get(i), fields.get(i));
    }
    return matched;
  }

  static Optional<String> find(String name, List<String> names) {
    return names.stream().filter(name.strip()::equalsIgnoreCase).findFirst();
  }
}
