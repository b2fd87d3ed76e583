package io.sparkragged.internal.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.kernels.internal.table.CountBlock;
import io.sparkragged.kernels.internal.table.Ranking;
import io.sparkragged.kernels.internal.table.ValueCounter;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.udf.internal.install.Installer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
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
public record Terms(DataType type, ValueIds ids) {
  private static final long COUNTED_BYTES = 32 << 20;

  /** In local mode, collecting holds about five copies. Spark's results end at 1 GiB by default. */
  private static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 7);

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
    Ranking ranking = new Ranking(minCount, limit, MAX_BYTES);
    List<byte[]> top =
        Installer.reduce(
            rows.select(column.column()),
            () -> new ValueCounter(COUNTED_BYTES),
            counts -> top(counts, ranking));
    OptionalInt fitting = Ranking.overflow(top);
    if (fitting.isPresent()) {
      throw checks.refusal(
          ("the values of the column '%s' take more than %s bytes, and the limit is a seventh of the"
                  + " driver's heap, up to 1 GiB; keep the most frequent with a maximum size"
                  + " (--vocabulary-max-size) of at most %s")
              .formatted(column.name(), MAX_BYTES, ValueIds.FIRST + fitting.getAsInt()));
    }
    ValueIds.Numbering numbering =
        type instanceof StringType
            ? new ValueIds.Numbering(CountBlock.valueBytes(top))
            : new ValueIds.Numbering(false);
    for (byte[] block : top) {
      for (CountBlock value = new CountBlock(block); value.next(); ) {
        if (type instanceof StringType) {
          numbering.add(requireText(checks, column, value.string()));
        } else {
          numbering.add(value.integer());
        }
      }
    }
    return new Terms(type, numbering.finish());
  }

  public List<Object> values() {
    return ids.values();
  }

  /** The last task makes the choice, so that nothing past the limit reaches the driver. */
  private static List<byte[]> top(JavaRDD<byte[]> counts, Ranking ranking) {
    int tasks = Math.max(1, Math.min(ValueCounter.BUCKETS, counts.getNumPartitions()));
    return counts
        .keyBy(CountBlock::labelOf)
        .repartitionAndSortWithinPartitions(new HashPartitioner(tasks))
        .values()
        .mapPartitions(ranking::runs)
        .keyBy(run -> 0)
        .partitionBy(new HashPartitioner(1))
        .values()
        .mapPartitions(runs -> ranking.top(runs).iterator())
        .collect();
  }

  private static byte[] requireText(Checks checks, TypedColumn column, byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new RaggedException(
          "%s: the column '%s' holds '%s', which is not valid UTF-8"
              .formatted(checks.operation(), column.name(), text),
          0);
    }
    return bytes;
  }
}
