package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.arrays_zip;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.format_string;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.udf.internal.function.ArgumentConversion;
import io.sparkragged.udf.internal.install.Installer;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Checks of arguments, which throw at once, and of data, which fail a task.
 *
 * <p>A check of data wraps the value that it protects. In a column of its own the optimizer would
 * prune it, and as a filter it would be pushed down to rows that the user's own joins exclude.
 *
 * @param operation the name that starts each message
 */
public record Checks(String operation) {

  public IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(operation + ": " + reason);
  }

  public void requireFiniteAndNotNegative(String name, double value) {
    if (!Double.isFinite(value) || value < 0) {
      throw refusal(name + " must be finite and at least 0, not " + value);
    }
  }

  public void requireNew(Dataset<Row> rows, String name) {
    if (TypedColumn.find(rows, name).isPresent()) {
      throw refusal("there already is a column '" + name + "'; give the result another name");
    }
  }

  /** Finds a column of whole numbers inside {@code least} to {@code most} arrays, as integers. */
  public TypedColumn integers(Dataset<Row> rows, String name, int least, int most) {
    TypedColumn column = column(rows, name);
    if (!NumberTypes.holdsNumbers(column.type())
        || column.depth() < least
        || column.depth() > most) {
      throw wrongType(
          column,
          IntStream.rangeClosed(least, most)
              .mapToObj(depth -> "arrays of ".repeat(depth) + "integers")
              .collect(Collectors.joining(" or ")));
    }
    return asIntegers(rows, column);
  }

  /**
   * Makes {@code bigint} of any floats, doubles or decimals. One that is not whole fails a task.
   */
  public TypedColumn asIntegers(Dataset<Row> rows, TypedColumn column) {
    return ArgumentConversion.givesIntegers(column.type()) ? converted(rows, column) : column;
  }

  /** Makes {@code array<double>} of any ML vectors. */
  public TypedColumn asArrays(Dataset<Row> rows, TypedColumn column) {
    return ArgumentConversion.givesArrays(column.type()) ? converted(rows, column) : column;
  }

  /**
   * Finds a column of numbers inside {@code depth} arrays, the innermost of which may be vectors.
   */
  public TypedColumn numbers(Dataset<Row> rows, String name, int depth) {
    TypedColumn given = column(rows, name);
    TypedColumn column = asArrays(rows, given);
    if (!NumberTypes.holdsNumbers(column.type()) || column.depth() != depth) {
      throw wrongType(given, "arrays of ".repeat(depth) + "numbers");
    }
    return column;
  }

  /** Finds a column of integers, alone or inside any number of arrays. */
  public TypedColumn integers(Dataset<Row> rows, String name) {
    int depth = column(rows, name).depth();
    return integers(rows, name, depth, depth);
  }

  /** Finds a column of arrays of numbers or booleans. */
  TypedColumn weights(Dataset<Row> rows, String name) {
    TypedColumn column = column(rows, name);
    if (!(NumberTypes.holdsNumbers(column.type()) || NumberTypes.holdsBooleans(column.type()))
        || column.depth() != 1) {
      throw wrongType(column, "arrays of numbers or booleans");
    }
    return column;
  }

  public TypedColumn column(Dataset<Row> rows, String name) {
    return column(rows.schema(), name);
  }

  public TypedColumn column(StructType schema, String name) {
    return TypedColumn.find(schema, name)
        .orElseThrow(
            () ->
                refusal(
                    "there is no column '%s'; the columns are %s"
                        .formatted(name, String.join(", ", schema.fieldNames()))));
  }

  /** Fails the task. Each part is a constant or a column, and takes the place of a {@code %s}. */
  public Column failure(String format, Object... parts) {
    Column[] columns = Arrays.stream(parts).map(part -> lit(part)).toArray(Column[]::new);
    return raise_error(format_string(operation + ": " + format, columns));
  }

  /** The index as a bigint, which must be at least 0 and below the height, if there is one. */
  public Column index(String noun, Column index, OptionalLong height) {
    Column checked = when(index.isNull(), failure("an %s is NULL", noun));
    if (height.isPresent()) {
      checked =
          checked.when(
              index.lt(0).or(index.geq(height.getAsLong())),
              failure("%s %s is outside [0, %s)", noun, index, height.getAsLong()));
    } else {
      checked = checked.when(index.lt(0), failure("%s %s is negative", noun, index));
    }
    // Were it nullable, a join would infer IS NOT NULL and push the check down as a filter.
    return coalesce(checked.otherwise(index.cast(DataTypes.LongType)), lit(0L));
  }

  /** Pairs the entries of two lists. On its own, {@code arrays_zip} pads the shorter one. */
  public Column zip(String leftName, Column left, String rightName, Column right) {
    return when(
            length(left).notEqual(length(right)),
            failure(
                "'%s' has %s entries but '%s' has %s; they must be equally long",
                leftName, length(left), rightName, length(right)))
        .otherwise(arrays_zip(left, right));
  }

  /** The size of a list, and 0 for NULL, whose {@code size} depends on Spark's settings. */
  static Column length(Column list) {
    return greatest(size(list), lit(0));
  }

  private TypedColumn converted(Dataset<Row> rows, TypedColumn column) {
    Column converted =
        Installer.converted(
            rows.sparkSession(), column.column(), operation, "'" + column.name() + "'");
    return new TypedColumn(
        column.name(), ArgumentConversion.typeAfter(column.type()), converted.as(column.name()));
  }

  private IllegalArgumentException wrongType(TypedColumn column, String wanted) {
    return refusal(
        "the column '%s' must hold %s, but its type is %s"
            .formatted(column.name(), wanted, column.type().catalogString()));
  }
}
