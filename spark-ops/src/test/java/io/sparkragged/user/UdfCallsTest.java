package io.sparkragged.user;

import static io.sparkragged.testkit.DataFrameAssert.assertThatDataFrame;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.kernels.LengthsTile;
import io.sparkragged.support.Plans;
import io.sparkragged.support.Results;
import io.sparkragged.support.Table;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.ArrowBatch;
import io.sparkragged.udf.ArrowFunction;
import io.sparkragged.udf.ArrowUdf;
import java.util.Map;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.util.TransferPair;
import org.apache.arrow.vector.validate.ValidateVectorBufferVisitor;
import org.apache.arrow.vector.validate.ValidateVectorDataVisitor;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Functions that keep to the rules. */
@ExtendWith(LocalSpark.class)
class UdfCallsTest {
  private static final ArrowUdf INCREMENT =
      ArrowUdf.of("increment", "a array<int>", "array<int>", Udfs::increment);

  private SparkSession spark;

  @BeforeEach
  void setUp(SparkSession spark) {
    this.spark = spark;
    INCREMENT.register(spark);
  }

  private Table lists() {
    return Table.of(spark, "a array<int>, n int", "array(1, 2), 2", "array(), 0", "NULL, 1");
  }

  @Test
  void givesOneResultInEveryPlace() {
    Table table = lists();
    table.assertGives(
        """
        increment(reverse_sequence(INCREMENT(a => a), n)), lengths_tile(increment(a), 1),
        if(n = 0, NULL, increment(a)), transform(array(a), x -> increment(x)), increment(array(7))
        """,
        "[4, 3], [[2, 3]], [2, 3], [[2, 3]], [8]",
        "[], [[]], NULL, [[]], [8]",
        "NULL, NULL, NULL, [NULL], [8]");
    table.assertQueryGives(
        """
        SELECT increment(l.a), count(*) FROM t l JOIN t r ON size(increment(concat(l.a, r.a))) > 0
        GROUP BY increment(l.a) ORDER BY 2
        """,
        "[], 1",
        "[2, 3], 2");
  }

  @Test
  void isBatchedAndFusedAndGetsOnlyTheRowsThatAGuardLetsThrough() {
    ArrowUdf.of(
            "batch_size",
            "a array<array<bigint>>",
            "int",
            batch -> Udfs.repeat(batch, batch.rowCount()))
        .register(spark);
    spark.conf().set("spark.ragged.batchRows", 3);
    String call = "batch_size(lengths_tile(array(id), 2))";
    Dataset<Row> rows = spark.range(0, 4, 1, 1).toDF();
    Dataset<Row> query = rows.selectExpr(call, "if(id != 1, " + call + ", 0)");
    assertThat(Results.of(query)).containsExactly("3, 2", "3, 0", "3, 2", "1, 1");
    assertThat(Plans.batchOperators(query)).hasSize(1);
    spark.conf().set("spark.ragged.vectorized", false);
    assertThat(Results.of(rows.selectExpr(call))).containsOnly("1");
  }

  /** Rows shrink and grow, so the engine's buffers hold what is left of earlier batches. */
  @Test
  void argumentsAreOrdinaryArrowVectorsAndMayBeReturned() {
    Dataset<Row> rows =
        spark
            .range(0, 150, 1, 1)
            .selectExpr(
                "id",
                """
                if(id % 7 = 3, NULL, transform(array_repeat(id, int(pmod(hash(id), 5))), (x, i) ->
                  if(i = 2, NULL, named_struct(
                    'text', if(x % 3 = 0, NULL, repeat('é', int(x % 11))), 'flag', x % 2 = 0,
                    'bytes', binary(string(x)), 'small', tinyint(i), 'real', float(x / 3),
                    'money', CAST(x / -7 AS decimal(30, 22)), 'day', date_from_unix_date(int(x)),
                    'at', timestamp_micros(x), 'local', timestamp_ntz'2020-01-02 03:04:05',
                    'counts', map(string(x), array(x, NULL), '', NULL))))) AS v
                """);
    StructType parameter = rows.select("v").schema();
    DataType type = parameter.apply(0).dataType();
    ArrowUdf.of("same", parameter, type, batch -> checked(batch.argument(0))).register(spark);
    ArrowUdf.of("moved", parameter, type, batch -> moved(batch, false)).register(spark);
    ArrowUdf.of("sliced", parameter, type, batch -> moved(batch, true)).register(spark);
    spark.conf().set("spark.ragged.batchRows", 19);
    Table.of(rows).assertSameAs("moved(v), same(v), same(sliced(moved(v)))", "v, v, v");
  }

  private static FieldVector checked(FieldVector vector) {
    // Arrow's validateFull also runs a check of types that refuses every map.
    vector.accept(new ValidateVectorBufferVisitor(), null);
    vector.accept(new ValidateVectorDataVisitor(), null);
    int nulls = 0;
    for (int i = 0; i < vector.getValueCount(); i++) {
      nulls += vector.getObject(i) == null ? 1 : 0;
      vector.getReader().setPosition(i);
      assertThat(vector.getReader().isSet()).isNotEqualTo(vector.isNull(i));
    }
    assertThat(vector.getNullCount()).isEqualTo(nulls);
    if (vector instanceof ListVector list) {
      assertThat(list.getLastSet()).isEqualTo(list.getValueCount() - 1);
    } else if (vector instanceof BaseVariableWidthVector text) {
      assertThat(text.getLastSet()).isEqualTo(text.getValueCount() - 1);
    }
    vector.setValueCount(vector.getValueCount());
    vector.getChildrenFromFields().forEach(UdfCallsTest::checked);
    return vector;
  }

  private static FieldVector moved(ArrowBatch batch, boolean slice) {
    TransferPair pair = batch.argument(0).getTransferPair(batch.allocator());
    if (slice) {
      pair.splitAndTransfer(0, batch.rowCount());
    } else {
      pair.transfer();
    }
    return (FieldVector) pair.getTo();
  }

  @Test
  void changingOrClosingAnArgumentHarmsNoOtherCall() {
    ArrowFunction spoil =
        batch -> {
          ((IntVector) batch.argument(0)).set(0, -1);
          batch.argument(0).close();
          return batch.argument(1);
        };
    ArrowUdf.of("spoil", "x int, y int", "int", spoil).register(spark);
    spark.conf().set("spark.ragged.batchRows", 1);
    lists().assertSameAs("spoil(n, n), spoil(2, 2), lengths_tile(n, 2)", "n, 2, array(n, n)");
  }

  @Test
  void callsKernelsWithTheSessionsLimits() {
    ArrowFunction copies =
        batch -> LengthsTile.repeat(batch.argument(0), batch.argument(1), batch.kernelContext());
    ArrowUdf.of("copies", "x int, n int", "array<int>", copies).register(spark);
    spark.conf().set("spark.ragged.batchBytes", 100);
    spark.conf().set("spark.ragged.maxRowElements", 40);
    Table table = lists();
    table.assertSameAs("copies(id, n * 20)", "array_repeat(id, n * 20)");
    table.assertFails("copies(id, n * 21)", "copies: ", "42", "spark.ragged.maxRowElements");
    String upToABadRow = "SELECT copies(1, int(1 - id)) FROM range(0, 9, 1, 1) LIMIT 2";
    assertThat(Results.of(spark.sql(upToABadRow))).containsExactly("[1]", "[]");
  }

  @Test
  void widensArgumentsAndRefusesOthers() {
    ArrowUdf.of("same", "X array<double>", "array<double>", batch -> batch.argument(0))
        .register(spark);
    assertThat(
            Results.of(
                spark.sql(
                    "SELECT same(array(1)), same(x => array(1.5)), same(array()), same(NULL)")))
        .containsExactly("[1.0], [1.5], [], NULL");
    Map.of(
            "increment(array(1L))", "a has the type array<bigint> but must be array<int>",
            "increment(array('1'))", "a has the type array<string>",
            "increment(1)", "a has the type int",
            "increment()", "the argument a is missing",
            "increment(array(1), 2)", "it takes at most 1 arguments, not 2")
        .forEach(
            (call, message) ->
                assertThatThrownBy(() -> spark.sql("SELECT " + call))
                    .isInstanceOf(AnalysisException.class)
                    .hasMessageContaining("increment: " + message));
  }

  private static final class Counter implements ArrowFunction {
    private static final long serialVersionUID = 1L;

    private int calls;

    @Override
    public FieldVector apply(ArrowBatch batch) {
      return Udfs.repeat(batch, calls++);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eachTaskHasOneInstanceAndNondeterministicCallsAreNotMerged(boolean vectorized) {
    ArrowUdf.of("counter", "x bigint", "int", new Counter()).asNondeterministic().register(spark);
    spark.conf().set("spark.ragged.vectorized", vectorized);
    spark.conf().set("spark.ragged.batchRows", 1);
    assertThat(Results.of(spark.sql("SELECT counter(id), counter(id) FROM range(0, 4, 1, 2)")))
        .containsExactly("0, 1", "2, 3", "0, 1", "2, 3");
    assertThat(
            Results.of(
                spark.sql(
                    "SELECT c, c FROM (SELECT counter(id) c FROM range(0, 3, 1, 1)) WHERE c > 0")))
        .containsExactly("1, 1", "2, 2");
  }

  @Test
  void registeringAgainChangesOnlyLaterQueries() {
    Dataset<Row> rows = spark.range(1).toDF();
    for (int value = 1; value <= 2; value++) {
      int captured = value;
      ArrowUdf udf =
          ArrowUdf.of("select", "x bigint", "int", batch -> Udfs.repeat(batch, captured));
      udf.register(spark);
      rows = rows.withColumn("v" + value, udf.apply(col("id")));
    }
    assertThatDataFrame(rows).hasRows(RowFactory.create(0L, 1, 2));
    assertThat(Results.of(spark.sql("DESCRIBE FUNCTION increment")).toString())
        .contains("increment(a) - A vectorized UDF from (array<int>) to array<int>.");
  }

  @Test
  void takesTurnsWithSparksOwnUdfsUnderOneName() {
    spark.udf().register("increment", (UDF1<Object, Integer>) any -> 9, DataTypes.IntegerType);
    assertThat(Results.of(spark.sql("SELECT increment(array(1))"))).containsExactly("9");
    INCREMENT.register(spark);
    assertThat(Results.of(spark.sql("SELECT increment(array(1))"))).containsExactly("[2]");
  }

  @Test
  void matchesFieldsInAnyLetterCase() {
    ArrowUdf.of("same", "s struct<Id bigint>", "struct<ID bigint>", batch -> batch.argument(0))
        .register(spark);
    assertThat(Results.of(spark.sql("SELECT same(named_struct('id', 1))"))).containsExactly("{1}");
    assertThatThrownBy(() -> spark.sql("SELECT same(named_struct('key', 1))"))
        .hasMessageContaining("same: s has the type struct<key:int> but must be struct<Id:bigint>");
  }

  @Test
  void refusesWhatCannotWork() {
    ArrowFunction same = batch -> batch.argument(0);
    Object unserializable = new Object();
    assertRefused("Size", "x int", same, "Size is a function of Spark");
    assertRefused("TRY_lengths_tile", "x int", same, "is a function of spark-ragged");
    assertRefused("a.b", "x int", same, "'a.b' must be letters");
    assertRefused("f", "x int, X int", same, "f: two parameters are called x");
    assertRefused("f", "x array<interval day>", same, "f: x uses the type interval day");
    assertRefused("f", "x struct<a int, A int>", same, "f: x repeats a field name");
    assertRefused(
        "f",
        "x int",
        batch -> Udfs.repeat(batch, unserializable.hashCode()),
        "f: the function",
        "java.lang.Object");
    assertThatThrownBy(() -> ArrowUdf.of("f", new StructType(), DataTypes.IntegerType, same))
        .hasMessageContaining("at least one parameter");
  }

  private void assertRefused(String name, String parameters, ArrowFunction code, String... words) {
    assertThatThrownBy(() -> ArrowUdf.of(name, parameters, "int", code).register(spark))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(words);
  }
}
