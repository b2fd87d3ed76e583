package io.sparkragged.user;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sparkragged.kernels.BatchTooLargeException;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.support.Failures;
import io.sparkragged.support.Results;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.ArrowBatch;
import io.sparkragged.udf.ArrowFunction;
import io.sparkragged.udf.ArrowUdf;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Functions that break the rules. {@link LocalSpark} checks that none of them loses memory. */
@ExtendWith(LocalSpark.class)
class FaultyUdfsTest {
  private static final String LIST = "array(1, 2)";
  private static final DataType LISTS = DataType.fromDDL("array<int>");

  static Stream<Arguments> faults() {
    return Stream.of(
        returning("1", "int", batch -> null, "it returned null"),
        returning(
            "1", "int", ArrowBatch::newResult, "has 0 entries but the batch has", "setValueCount"),
        changing("1", v -> v.setValueCount(9), "has 9 entries but the batch has"),
        changing("1", FieldVector::close, "has 0 entries", "do not close"),
        declaring("1", "bigint", "result has the Arrow type INT but must have BIGINT"),
        declaring("1", "float", "INT but must have FLOAT4"),
        declaring("x'ff'", "string", "VARBINARY but must have VARCHAR"),
        declaring("1.5", "decimal(2, 0)", "Decimal(2, 1, 128) but must have Decimal(2, 0, 128)"),
        declaring("map(1, 2)", "array<struct<key int, value int>>", "MAP but must have LIST"),
        declaring(
            "array(map(1, array(2)))",
            "array<map<int, array<date>>>",
            "result.element.entries.value.element has the Arrow type INT"),
        declaring(
            "named_struct('a', 1, 'b', 2)",
            "struct<b int, a int>",
            "fields [a, b] but must have [b, a]"),
        returning(
            "1",
            "bigint",
            batch ->
                new IntVector(Field.nullable("v", new ArrowType.Int(64, true)), batch.allocator()),
            "INT but must have BIGINT"),
        changing(LIST, v -> v.getOffsetBuffer().setInt(0, -4), "offset 0 of result is -4"),
        changing(
            LIST,
            v -> v.getOffsetBuffer().setInt(0, 3),
            "offset 1 of result is 2 but must be at least 3"),
        changing(LIST, v -> setEnd(v, 1 << 30), "result.element has", "parent needs 1073741824"),
        changing(LIST, v -> child(v).setValueCount(0), "result.element has 0 entries"),
        changing(
            "array('a')",
            v -> setEnd(child(v), 1 << 30),
            "data buffer of result.element",
            "needs 1073741824"),
        changing("struct(1)", v -> child(v).clear(), "result.col1 has 0 entries"),
        changing("1L", v -> load(v, v.getValueCount(), 7), "data buffer of result has 7 bytes"),
        changing(LIST, v -> load(v, v.getValueCount(), 4), "offset buffer of result has 4 bytes"),
        changing(LIST, v -> load(child(v), 1 << 20, 4), "validity buffer of result.element"),
        changing("1", v -> v.getDataBuffer().close(), "data buffer of result has been freed"),
        changing("map(1, 2)", v -> unset(child(child(v))), "result.entries.key is NULL"),
        changing("map(1, 2)", v -> unset(child(v)), "result.entries is NULL"),
        changing(
            "array(1.5)",
            v -> ((DecimalVector) child(v)).set(0, 100L),
            "is 10.0, which does not fit into decimal(2,1)"),
        changing("1.5", v -> v.getDataBuffer().setLong(8, 1), "does not fit into decimal(2,1)"),
        declaring("named_struct('a', int(NULL))", "struct<a int NOT NULL>", "result.a is NULL"),
        arguments(
            "array(1, NULL)",
            DataTypes.createArrayType(DataTypes.IntegerType, false),
            same(),
            List.of("result.element is NULL, which the declared type forbids")),
        declaring(
            "array(sequence(1, 60), sequence(1, 60))",
            "array<array<int>>",
            "120 elements",
            "spark.ragged.maxRowElements is 100"),
        changing(
            "1",
            v -> v.getAllocator().buffer(64).getReferenceManager().retain(),
            "it leaked 64 bytes"),
        changing(
            "1",
            v -> v.getAllocator().newChildAllocator("c", 0, 999).buffer(8),
            "it leaked 8 bytes"),
        changing(
            LIST, v -> v.getTransferPair(v.getAllocator()).splitAndTransfer(0, 1), "it leaked"),
        changing("1", v -> v.getAllocator().close(), "it closed the batch's allocator"),
        throwing(() -> new IOException("no model"), "failed with java.io.IOException: no model"),
        throwing(() -> new RaggedException("too late", 1 << 20), "too late"),
        throwing(() -> new RaggedException("too early", -1), "too early"),
        throwing(() -> new BatchTooLargeException(99, 5), "failed with", "99 rows"),
        throwing(() -> new BatchTooLargeException(0, 5), "failed with", "0 rows"));
  }

  /** Literal rows are computed on the driver, a row at a time, and need no job. */
  @ParameterizedTest(name = "{3}")
  @MethodSource("faults")
  void isReportedByName(
      String value, DataType type, ArrowFunction code, List<String> words, SparkSession spark) {
    spark.conf().set("spark.ragged.maxRowElements", 100);
    Dataset<Row> row = spark.sql("VALUES (0, " + value + ") AS t(n, v)").select("v");
    ArrowUdf.of(
            "faulty", row.schema(), type == null ? row.schema().apply(0).dataType() : type, code)
        .register(spark);
    List<String> all = Stream.concat(Stream.of("faulty: "), words.stream()).toList();
    Failures.assertFails("one row", () -> row.selectExpr("faulty(v)").collectAsList(), all);
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    Failures.assertFails(
        "a batch",
        () -> spark.range(0, 5, 1, 1).selectExpr("faulty(" + value + ")").collectAsList(),
        all);
  }

  @Test
  void whatLiesUnderANullIsNoValue(SparkSession spark) {
    ArrowFunction hide =
        batch -> {
          unset(batch.argument(0));
          return batch.argument(0);
        };
    DataType noNulls = DataTypes.createArrayType(DataTypes.IntegerType, false);
    ArrowUdf.of("hide", new StructType().add("a", LISTS), noNulls, hide).register(spark);
    assertThat(
            Results.of(spark.sql("SELECT hide(array(nullif(int(id), 0))) FROM range(0, 2, 1, 1)")))
        .containsExactly("NULL", "[1]");
  }

  private interface Change extends Serializable {
    void apply(FieldVector vector);
  }

  private interface Failure extends Serializable {
    Exception create();
  }

  private static ArrowFunction same() {
    return batch -> batch.argument(0);
  }

  private static Arguments returning(
      String value, String type, ArrowFunction code, String... words) {
    return arguments(value, DataType.fromDDL(type), code, List.of(words));
  }

  private static Arguments declaring(String value, String type, String... words) {
    return returning(value, type, same(), words);
  }

  private static Arguments changing(String value, Change change, String... words) {
    ArrowFunction code =
        batch -> {
          change.apply(batch.argument(0));
          return batch.argument(0);
        };
    return arguments(value, null, code, List.of(words));
  }

  private static Arguments throwing(Failure failure, String... words) {
    ArrowFunction code =
        batch -> {
          new VarCharVector("left open", batch.allocator()).allocateNew();
          throw failure.create();
        };
    return returning("1", "int", code, words);
  }

  private static FieldVector child(FieldVector vector) {
    return vector.getChildrenFromFields().get(0);
  }

  private static void unset(FieldVector vector) {
    BitVectorHelper.unsetBit(vector.getValidityBuffer(), 0);
  }

  private static void setEnd(FieldVector vector, int offset) {
    vector.getOffsetBuffer().setInt(4L * vector.getValueCount(), offset);
  }

  /** Claims {@code count} entries in buffers that are too short, as a broken IPC message does. */
  private static void load(FieldVector vector, int count, int bytes) {
    try (ArrowBuf buffer = vector.getAllocator().buffer(8)) {
      vector.loadFieldBuffers(
          new ArrowFieldNode(count, 1), List.of(buffer, buffer.slice(0, bytes)));
    }
  }
}
