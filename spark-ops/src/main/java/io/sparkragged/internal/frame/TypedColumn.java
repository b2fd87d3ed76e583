package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.col;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A column that the user has named, with its type. A name is plain text, never SQL. */
public record TypedColumn(String name, DataType type, Column column) {
  public TypedColumn(String name, DataType type) {
    this(name, type, col(quote(name)));
  }

  /** Finds a column. An exact match goes before one in another letter case. */
  public static Optional<TypedColumn> find(Dataset<Row> rows, String name) {
    return find(rows.schema(), name);
  }

  /** Finds a field in the same way. */
  public static Optional<TypedColumn> find(StructType struct, String name) {
    return Arrays.stream(struct.fields())
        .filter(field -> field.name().equalsIgnoreCase(name))
        .min(Comparator.comparing(field -> !field.name().equals(name)))
        .map(field -> new TypedColumn(field.name(), field.dataType()));
  }

  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** How many arrays lie around the innermost values. */
  public int depth() {
    return NumberTypes.depth(type);
  }
}
