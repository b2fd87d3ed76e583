package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.lit;

import io.sparkragged.bridge.internal.JobDescriptions;
import io.sparkragged.bridge.internal.Queries;
import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.reduce.NumberType;
import io.sparkragged.kernels.internal.table.Embeddings;
import io.sparkragged.kernels.internal.table.Skipping;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.BoundFunction.TableKernel;
import io.sparkragged.udf.internal.install.Installer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** An embedding table as a broadcast, from which kernels answer each row where it is. */
public final class SmallTable {
  private final Vectors table;
  private boolean isDecided;
  private @Nullable Shared<Embeddings> shared;

  public SmallTable(Vectors table) {
    this.table = table;
  }

  /** Tells whether the other methods can be used. The first call reads a table that seems small. */
  public synchronized boolean fits() {
    if (!isDecided) {
      SparkSession spark = table.rows().sparkSession();
      shared =
          JobDescriptions.during(spark, "EmbeddingTable: reading it to broadcast", this::read)
              .map(read -> new Shared<>(spark, read))
              .orElse(null);
      isDecided = true;
    }
    return shared != null;
  }

  public Dataset<Row> lookup(Dataset<Row> rows, TypedColumn ids, Skipping skipping, String output) {
    return call(
        rows,
        output,
        Types.nest(table.type(), ids.depth()),
        (vectors, inputs) -> vectors.lookup(inputs.get(0), skipping, inputs.newBatch()),
        ids.column(),
        describe("lookup", skipping));
  }

  /** Adds a list that tells for each id whether the table has a row for it. */
  public Dataset<Row> contains(Dataset<Row> rows, TypedColumn ids, String output) {
    return call(
        rows,
        output,
        DataTypes.createArrayType(DataTypes.BooleanType),
        (vectors, inputs) -> vectors.contains(inputs.get(0), inputs.newBatch()),
        ids.column(),
        describe("contains", Skipping.NOTHING));
  }

  public Dataset<Row> bag(Dataset<Row> rows, Bags bags, String output) {
    Reduction combiner = bags.combiner();
    Skipping skipping = bags.skipping();
    TypedColumn weights = bags.weights();
    if (weights == null) {
      return call(
          rows,
          output,
          table.type(),
          (vectors, inputs) -> vectors.bag(inputs.get(0), combiner, skipping, inputs.newBatch()),
          bags.ids().column(),
          describe(combiner.sqlName(), skipping));
    }
    String idsName = bags.ids().name();
    String weightsName = weights.name();
    return call(
        rows,
        output,
        table.type(),
        (vectors, inputs) ->
            vectors.weightedBag(
                inputs.get(0),
                idsName,
                inputs.get(1),
                weightsName,
                combiner,
                skipping,
                inputs.newBatch()),
        bags.ids().column(),
        bags.isMasked()
            ? weights.column()
            : weights.column().cast(NumberTypes.scaled(weights.type())),
        describe(combiner.sqlName(), skipping));
  }

  /** Calls with equal arguments count as one, so what else sets them apart is an argument too. */
  private static Column describe(String work, Skipping skipping) {
    return lit(skipping.skipsAny() ? work + ", " + skipping : work);
  }

  private Dataset<Row> call(
      Dataset<Row> rows,
      String output,
      DataType type,
      TableKernel<Embeddings> kernel,
      Column... arguments) {
    BoundFunction function = BoundFunction.withTable(type, Objects.requireNonNull(shared), kernel);
    return Installer.withColumn(rows, output, table.checks().operation(), function, arguments);
  }

  private Optional<Embeddings> read() {
    long maxBytes = Settings.maxBroadcastBytes(table.rows().sparkSession());
    long height = table.shape().height();
    int width = table.width();
    long numberBytes = NumberTypes.number(table.type()).defaultSize();
    int maxRows = (int) (maxBytes / (width * numberBytes + Embeddings.BYTES_PER_ID));
    // The height is only a bound, so a table with a large one may still be small.
    if (maxRows == 0
        || table.rows().isStreaming()
        || (height > maxRows && Queries.estimatedBytes(table.rows()) > maxBytes)) {
      return Optional.empty();
    }
    NumberType type = numberBytes == Float.BYTES ? NumberType.FLOAT : NumberType.DOUBLE;
    return Installer.reduce(
            table.rows().select(table.id().column(), table.vector().column().cast(table.type())),
            () -> columns -> List.of(Embeddings.pack(columns[0], columns[1], width)),
            blocks -> collect(blocks, maxRows))
        .map(blocks -> new Embeddings(blocks, type, table.vector().name(), height, width));
  }

  /** Gives up on a table of too many rows, of which the driver never gets more than twice that. */
  private static Optional<List<byte[]>> collect(JavaRDD<byte[]> blocks, int maxRows) {
    long share = Math.min(maxRows, 2L * maxRows / Math.max(1, blocks.getNumPartitions()));
    List<byte[]> taken = blocks.mapPartitions(part -> upTo(share, part).iterator()).collect();
    if (rowsOf(taken) > maxRows && share < maxRows) {
      // A partition is past its share, which may be because the others are nearly empty.
      JavaRDD<Long> counts =
          blocks.mapPartitions(part -> List.of(rowsOf(upTo(maxRows, part))).iterator());
      taken = counts.reduce(Long::sum) <= maxRows ? blocks.collect() : taken;
    }
    return rowsOf(taken) <= maxRows ? Optional.of(taken) : Optional.empty();
  }

  /** Returns all blocks, or one without bytes if they have too many rows. */
  private static List<byte[]> upTo(long maxRows, Iterator<byte[]> blocks) {
    List<byte[]> taken = new ArrayList<>();
    for (long rows = 0; blocks.hasNext(); ) {
      byte[] block = blocks.next();
      rows += Embeddings.rowsOf(block);
      if (rows > maxRows) {
        return List.of(new byte[0]);
      }
      taken.add(block);
    }
    return taken;
  }

  private static long rowsOf(List<byte[]> blocks) {
    return blocks.stream()
        .mapToLong(block -> block.length == 0 ? Integer.MAX_VALUE : Embeddings.rowsOf(block))
        .sum();
  }
}
