package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.array_size;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.posexplode;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The lengths in each list column of a table, those inside structs included. */
record Description(long rows, List<Lengths> columns) {
  /** Counts everything in one pass, which reads only the lists. */
  static Description of(Dataset<Row> table) {
    StructField[] fields = table.schema().fields();
    // Positions tell columns apart whatever their names hold, even if two are the same.
    String[] positions =
        IntStream.range(0, fields.length).mapToObj(index -> "c" + index).toArray(String[]::new);
    List<ListColumn> lists =
        IntStream.range(0, fields.length)
            .boxed()
            .flatMap(
                index ->
                    listsIn(fields[index].name(), fields[index].dataType(), col(positions[index])))
            .toList();
    if (lists.isEmpty()) {
      return new Description(table.count(), List.of());
    }
    Column[] sizes = lists.stream().map(list -> array_size(list.value())).toArray(Column[]::new);
    List<Row> counts =
        table
            .toDF(positions)
            .select(posexplode(array(sizes)).as(new String[] {"list", "length"}))
            .groupBy("list", "length")
            .count()
            .collectAsList();
    List<Lengths> columns =
        lists.stream().map(list -> new Lengths(list.name(), list.type().catalogString())).toList();
    for (Row count : counts) {
      columns.get(count.getInt(0)).add(count.<Integer>getAs(1), count.getLong(2));
    }
    return new Description(columns.get(0).rows(), columns);
  }

  private static Stream<ListColumn> listsIn(String name, DataType type, Column value) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields())
          .flatMap(
              field ->
                  listsIn(
                      name + "." + field.name(), field.dataType(), value.getField(field.name())));
    }
    return type instanceof ArrayType ? Stream.of(new ListColumn(name, type, value)) : Stream.of();
  }

  private record ListColumn(String name, DataType type, Column value) {}
}
