package io.sparkragged.internal.vocabulary;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.bridge.internal.BadDataException;
import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.kernels.internal.table.CountBlock;
import io.sparkragged.kernels.internal.table.Ranking;
import io.sparkragged.kernels.internal.table.ValueCounter;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.udf.internal.install.Installer;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StringType;

/**
 * Counts the values of some columns, to add the most frequent to a vocabulary.
 *
 * @param maxSize a bound on the number of ids in the end
 */
public record Counting(
    Checks checks, Dataset<Row> rows, List<ValueColumn> columns, long minCount, int maxSize) {
  private static final long COUNTED_BYTES = 32 << 20;

  /** In local mode, collecting holds about five copies. Spark's results end at 1 GiB by default. */
  private static final long MAX_BYTES = Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 7);

  public static Counting of(
      Checks checks, Dataset<Row> rows, List<String> names, long minCount, int maxSize) {
    if (minCount < 1) {
      throw checks.refusal("the minimum count is " + minCount + " but must be at least 1");
    } else if (names.isEmpty()) {
      throw checks.refusal("give at least one column to count");
    }
    List<ValueColumn> columns =
        names.stream().map(name -> ValueColumn.find(checks, rows, name)).toList();
    if (columns.stream().map(ValueColumn::name).distinct().count() < columns.size()) {
      throw checks.refusal("the columns " + names + " name one of them twice");
    }
    return new Counting(checks, rows, columns, minCount, maxSize);
  }

  /** Returns the old values with their counts raised, and then the most frequent new ones. */
  public Terms addTo(Terms given) {
    Terms old = given.values().isEmpty() ? Terms.empty(columns.get(0).valueType(checks)) : given;
    columns.forEach(column -> column.require(checks, old.type()));
    int size = old.ids().size();
    if (maxSize < size) {
      throw checks.refusal(
          "the maximum size is %s but must be at least %s, for the ids that are reserved or in use"
              .formatted(maxSize, size));
    }
    long oldBytes = old.ids().valueBytes() + (long) Ranking.BYTES_PER_VALUE * old.values().size();
    List<byte[]> top =
        count(old.ids(), new Ranking(minCount, maxSize - size, Math.max(0, MAX_BYTES - oldBytes)));
    OptionalInt fitting = Ranking.overflow(top);
    if (fitting.isPresent()) {
      throw checks.refusal(
          ("the values of %s take more than %s bytes, and the limit is a seventh of the"
                  + " driver's heap, up to 1 GiB; keep the most frequent with a maximum size"
                  + " (--vocabulary-max-size) of at most %s")
              .formatted(describeColumns(), MAX_BYTES, size + fitting.getAsInt()));
    }
    return number(old, top);
  }

  private List<byte[]> count(ValueIds oldIds, Ranking ranking) {
    Shared<ValueIds> known = new Shared<>(rows.sparkSession(), oldIds);
    try {
      return Installer.reduce(
          rows.select(columns.stream().map(ValueColumn::column).toArray(Column[]::new)),
          () -> new ValueCounter(COUNTED_BYTES),
          counts -> top(counts, ranking, known));
    } finally {
      known.destroy();
    }
  }

  /** The last task makes the choice, so that nothing past the limit reaches the driver. */
  private static List<byte[]> top(JavaRDD<byte[]> counts, Ranking ranking, Shared<ValueIds> known) {
    int tasks = Math.max(1, Math.min(ValueCounter.BUCKETS, counts.getNumPartitions()));
    return counts
        .keyBy(CountBlock::labelOf)
        .repartitionAndSortWithinPartitions(new HashPartitioner(tasks))
        .values()
        .mapPartitions(blocks -> ranking.runs(blocks, known.value()))
        .keyBy(run -> 0)
        .partitionBy(new HashPartitioner(1))
        .values()
        .mapPartitions(runs -> ranking.top(runs).iterator())
        .collect();
  }

  private Terms number(Terms old, List<byte[]> top) {
    int newValues = 0;
    int newBytes = 0;
    for (byte[] block : top) {
      for (CountBlock value = new CountBlock(block); !Ranking.isTally(block) && value.next(); ) {
        newValues++;
        newBytes += value.length();
      }
    }
    ValueIds.Numbering numbering = new ValueIds.Numbering(old.ids(), newValues, newBytes);
    long[] counts = old.countsWithRoom(newValues);
    for (byte[] block : top) {
      boolean isTally = Ranking.isTally(block);
      for (CountBlock value = new CountBlock(block); value.next(); ) {
        int number = (isTally ? (int) value.integer() : numbering.size()) - ValueIds.FIRST;
        counts[number] = Math.addExact(counts[number], value.count());
        if (isTally) {
          continue;
        }
        if (old.type() instanceof StringType) {
          numbering.add(requireText(value.string()));
        } else {
          numbering.add(value.integer());
        }
      }
    }
    return new Terms(old.type(), numbering.finish(), counts, old.reserved());
  }

  private byte[] requireText(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new BadDataException(
          "%s: %s holds '%s', which is not valid UTF-8"
              .formatted(checks.operation(), describeColumns(), text),
          0);
    }
    return bytes;
  }

  private String describeColumns() {
    return columns.stream()
        .map(ValueColumn::name)
        .collect(Collectors.joining("' or '", "the column '", "'"));
  }
}
