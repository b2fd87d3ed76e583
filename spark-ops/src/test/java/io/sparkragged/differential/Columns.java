package io.sparkragged.differential;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.testing.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The table of one case, which gains a column whenever an expression needs one. */
final class Columns {
  private static final Pattern NAME = Pattern.compile("\\b(id|c\\d+)\\b");

  private final Map<String, Term> byName = new LinkedHashMap<>();
  private final List<Integer> rows;

  Columns(int height) {
    rows = IntStream.range(0, height).boxed().toList();
    byName.put(
        "id", new Term("id", DataTypes.IntegerType, Lists.tabulate(height, row -> (long) row)));
  }

  List<Integer> rows() {
    return rows;
  }

  List<Integer> rowsWhere(IntPredicate condition) {
    return rows.stream().filter(condition::test).toList();
  }

  Term id() {
    return byName.get("id");
  }

  Term add(DataType type, IntFunction<Object> valueOfRow) {
    Term column = new Term("c" + byName.size(), type, Lists.tabulate(rows.size(), valueOfRow));
    byName.put(column.sql(), column);
    return column;
  }

  /** Returns {@code id} and the other columns that some SQL names. */
  List<Term> readBy(String sql) {
    return Stream.concat(Stream.of("id"), NAME.matcher(sql).results().map(MatchResult::group))
        .distinct()
        .map(byName::get)
        .toList();
  }

  static StructType schema(List<Term> columns) {
    return Types.struct(
        columns.stream().map(Term::sql).toList(),
        columns.stream().map(Term::type).toArray(DataType[]::new));
  }

  Dataset<Row> toFrame(SparkSession spark, List<Term> columns) {
    return spark.createDataFrame(
        rows.stream().map(row -> toRow(columns, row)).toList(), schema(columns));
  }

  private static Row toRow(List<Term> columns, int row) {
    return RowFactory.create(
        columns.stream()
            .map(column -> PlainValues.toSpark(column.get(row), column.type()))
            .toArray());
  }
}
