package io.sparkragged.internal.vocabulary;

import static org.apache.spark.sql.functions.transform;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A column of a vocabulary's values, or a field inside one, with the arrays that lie around it.
 *
 * @param type the type that the user has given it
 * @param column its values, of which any numbers are integers
 */
public record ValueColumn(String name, DataType type, Column column) {

  /**
   * Finds a column, or a field such as {@code events.item} inside any structs and arrays. Names are
   * plain text, so a longer one with a dot in it goes first.
   */
  public static ValueColumn find(Checks checks, Dataset<Row> rows, String path) {
    ValueColumn found = unconverted(checks, rows.schema(), path);
    TypedColumn values =
        checks.asIntegers(rows, new TypedColumn(found.name, found.type, found.column));
    return new ValueColumn(found.name, found.type, values.column());
  }

  /** Finds it by the schema alone, for its type. Its numbers stay as they are. */
  public static ValueColumn unconverted(Checks checks, StructType schema, String path) {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
      Optional<TypedColumn> column = TypedColumn.find(schema, path.substring(0, end));
      if (column.isPresent()) {
        return of(column.get()).descend(checks, path.substring(end));
      }
    }
    return of(checks.column(schema, path));
  }

  /** Returns the type that a vocabulary of this column has. */
  public DataType valueType(Checks checks) {
    return Terms.typeOf(type)
        .orElseThrow(
            () ->
                checks.refusal(
                    "the column '%s' must hold strings or integers, but its type is %s"
                        .formatted(name, type.catalogString())));
  }

  /** Refuses a column that does not go with values of this type. */
  public void require(Checks checks, DataType valueType) {
    if (!valueType(checks).equals(valueType)) {
      throw checks.refusal(
          "its values have the type %s, but the column '%s' has the type %s; cast the column"
              .formatted(valueType.catalogString(), name, type.catalogString()));
    }
  }

  private static ValueColumn of(TypedColumn column) {
    return new ValueColumn(column.name(), column.type(), column.column());
  }

  /** Follows a path that is empty or starts with a dot. */
  private ValueColumn descend(Checks checks, String path) {
    if (path.isEmpty()) {
      return this;
    }
    StructType fields = Types.leaf(type) instanceof StructType struct ? struct : new StructType();
    for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
      Optional<TypedColumn> field = TypedColumn.find(fields, path.substring(1, end));
      if (field.isPresent()) {
        return new ValueColumn(
                name + "." + field.get().name(),
                Types.withLeaf(type, field.get().type()),
                fieldOf(column, Types.depth(type), field.get().name()))
            .descend(checks, path.substring(end));
      }
    }
    throw checks.refusal(
        "the column '%s' has no field '%s'; its type is %s"
            .formatted(name, path.substring(1), type.catalogString()));
  }

  /** Spark itself reaches through one array, and then reads only that field of a file. */
  private static Column fieldOf(Column structs, int depth, String name) {
    return depth <= 1
        ? structs.getField(name)
        : transform(structs, inner -> fieldOf(inner, depth - 1, name));
  }
}
