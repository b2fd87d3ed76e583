package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.internal.frame.TypedColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;

/**
 * What a column of a {@code sequences} output holds, as noted in its metadata. The values alone do
 * not tell whether they are still those of the events.
 */
enum ListOrigin {
  EVENTS,
  VOCABULARY,
  EXPRESSION;

  private static final String KEY = "spark_ragged.origin";

  static Optional<ListOrigin> of(StructField field) {
    if (!field.metadata().contains(KEY)) {
      return Optional.empty();
    }
    String noted = field.metadata().getString(KEY);
    return Optional.of(
        Arrays.stream(values())
            .filter(origin -> origin.name().equalsIgnoreCase(noted))
            .findFirst()
            .orElse(EXPRESSION));
  }

  static Dataset<Row> note(Dataset<Row> rows, Map<String, ListOrigin> origins) {
    List<Column> columns = new ArrayList<>();
    for (StructField field : rows.schema().fields()) {
      Column column = col(TypedColumn.quote(field.name()));
      ListOrigin origin = origins.get(field.name());
      columns.add(
          origin == null ? column : column.as(field.name(), origin.addTo(field.metadata())));
    }
    return rows.select(columns.toArray(Column[]::new));
  }

  private Metadata addTo(Metadata metadata) {
    return new MetadataBuilder()
        .withMetadata(metadata)
        .putString(KEY, name().toLowerCase(Locale.ROOT))
        .build();
  }
}
