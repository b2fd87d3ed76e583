package io.sparkragged.internal.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.explode;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.table.ValueIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;

/**
 * The values of a vocabulary, in the order of their ids.
 *
 * @param type {@code string} for {@code String} values, or {@code bigint} for {@code Long} ones
 */
public record Terms(DataType type, List<Object> values) {
  private static final String VALUE = "value";
  private static final String COUNT = "count";

  public Terms {
    values = List.copyOf(values);
  }

  /** Returns the type that a vocabulary of this column has. */
  public static DataType typeOf(Checks checks, TypedColumn column) {
    DataType leaf = Types.leaf(column.type());
    if (leaf instanceof StringType) {
      return DataTypes.StringType;
    } else if (Types.isInteger(leaf)) {
      return DataTypes.LongType;
    }
    throw checks.refusal(
        "the column '%s' must hold strings or integers, but its type is %s"
            .formatted(column.name(), column.type().catalogString()));
  }

  public static Terms mostFrequent(
      Checks checks, Dataset<Row> rows, TypedColumn column, long minCount, int limit) {
    DataType type = typeOf(checks, column);
    Dataset<Row> occurrences = rows.select(column.column().as(VALUE));
    for (int level = 0; level < column.depth(); level++) {
      occurrences = occurrences.select(explode(col(VALUE)).as(VALUE));
    }
    // As bytes, strings are grouped and ordered alike under every collation.
    DataType compared = type instanceof StringType ? DataTypes.BinaryType : type;
    Dataset<Row> ranked =
        occurrences
            .where(col(VALUE).isNotNull())
            .groupBy(col(VALUE).cast(compared).as(VALUE))
            .count()
            .where(col(COUNT).geq(minCount))
            .orderBy(col(COUNT).desc(), col(VALUE))
            .select(VALUE);
    // A limit right on the sort becomes a top k, which takes memory in proportion to the limit.
    MapPartitionsFunction<Row, Row> unchanged = part -> part;
    List<Object> values = new ArrayList<>();
    for (Row row : ranked.mapPartitions(unchanged, ranked.encoder()).takeAsList(limit)) {
      Object value = row.get(0);
      values.add(value instanceof byte[] bytes ? text(checks, column, bytes) : value);
    }
    return new Terms(type, values);
  }

  public ValueIds numbered() {
    return type instanceof StringType
        ? ValueIds.ofStrings(values.stream().map(String.class::cast).toList())
        : ValueIds.ofIntegers(values.stream().map(Long.class::cast).toList());
  }

  private static String text(Checks checks, TypedColumn column, byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new RaggedException(
          "%s: the column '%s' holds '%s', which is not valid UTF-8"
              .formatted(checks.operation(), column.name(), text),
          0);
    }
    return text;
  }
}
