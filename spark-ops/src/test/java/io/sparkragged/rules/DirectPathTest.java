package io.sparkragged.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The paths that work on Spark's rows, without Arrow. */
@ExtendWith(LocalSpark.class)
class DirectPathTest {
  private static final List<String> ELEMENTS =
      List.of(
          "x % 2 = 0",
          "tinyint(x % 100)",
          "smallint(x)",
          "int(x)",
          "x * 1234567890123",
          "CAST(x AS decimal(30, 2))",
          "repeat('ab', x % 11)",
          "array_repeat(float(x), int(x % 5))",
          "struct(x, repeat('c', x % 10))",
          "map(x, string(x))");

  /** Lists of every size up to three words of NULL bits; every other one has NULLs. */
  @Test
  void reversingGivesTheBytesThatSparkWouldWrite(SparkSession spark) {
    String numbers =
        "slice(transform(sequence(0, 200), i -> pmod(xxhash64(id, i), 999)), 1, int(id DIV 3))";
    List<String> lists =
        ELEMENTS.stream()
            .map(
                element ->
                    "transform(%s, x -> if(id %% 2 = 0 AND x < 99, NULL, %s))"
                        .formatted(numbers, element))
            .toList();
    List<String> names = IntStream.range(0, lists.size()).mapToObj(i -> "list" + i).toList();
    Dataset<Row> rows =
        spark
            .range(600)
            .selectExpr(
                Stream.concat(lists.stream(), Stream.of("int(pmod(hash(id), id DIV 3 + 2))"))
                    .toArray(String[]::new))
            .toDF(Stream.concat(names.stream(), Stream.of("n")).toArray(String[]::new))
            .selectExpr("*", "least(n, size(list0)) AS length")
            .localCheckpoint();

    for (String name : names) {
      Dataset<Row> ours = rows.selectExpr("reverse_sequence(%s, length)".formatted(name));
      Dataset<Row> sparks =
          rows.selectExpr(
              "concat(reverse(slice(%1$s, 1, length)), slice(%1$s, length + 1, 200))"
                  .formatted(name));
      assertThat(Plans.batchOperators(ours)).hasSize(1);
      assertThat(bytes(ours)).as(name).isEqualTo(bytes(sparks));
    }
  }

  @Test
  void aRowThatTheKernelWouldRefuseIsLeftToIt(SparkSession spark) {
    Dataset<Row> rows = spark.sql("SELECT array(1, 2, 3) AS a").localCheckpoint();
    assertThat(Results.of(rows.selectExpr("try_reverse_sequence(a, size(a) + 1)")))
        .containsExactly("NULL");
    assertThat(Results.of(rows.selectExpr("try_reverse_sequence(a, size(a) - 4)")))
        .containsExactly("NULL");
    spark.conf().set("spark.ragged.maxRowElements", 2);
    assertThat(Results.of(rows.selectExpr("try_reverse_sequence(a, 1)"))).containsExactly("NULL");
  }

  private static List<String> bytes(Dataset<Row> query) {
    return query
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .map(row -> HexFormat.of().formatHex(((UnsafeRow) row).getBytes()))
        .collect();
  }
}
