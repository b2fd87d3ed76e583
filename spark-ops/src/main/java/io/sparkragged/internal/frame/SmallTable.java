package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.convert.SmallFrames;
import io.sparkragged.kernels.Reduction;
import io.sparkragged.kernels.internal.table.Embeddings;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.BoundFunction.TableKernel;
import io.sparkragged.udf.internal.install.Installer;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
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
      shared = read().map(read -> new Shared<>(table.rows().sparkSession(), read)).orElse(null);
      isDecided = true;
    }
    return shared != null;
  }

  public Dataset<Row> lookup(Dataset<Row> rows, TypedColumn ids, String output) {
    return call(
        rows,
        output,
        DataTypes.createArrayType(table.type()),
        (vectors, inputs) -> vectors.lookup(inputs.get(0), inputs.newBatch()),
        ids.column());
  }

  public Dataset<Row> bag(Dataset<Row> rows, Bags bags, String output) {
    Reduction combiner = bags.combiner();
    // As an argument, the combiner keeps a sum and a mean of the same ids apart.
    Column combinerName = lit(combiner.sqlName());
    TypedColumn weights = bags.weights();
    if (weights == null) {
      return call(
          rows,
          output,
          table.type(),
          (vectors, inputs) -> vectors.bag(inputs.get(0), combiner, inputs.newBatch()),
          bags.ids().column(),
          combinerName);
    }
    String idsName = bags.ids().name();
    String weightsName = weights.name();
    return call(
        rows,
        output,
        table.type(),
        (vectors, inputs) ->
            vectors.weightedBag(
                inputs.get(0), idsName, inputs.get(1), weightsName, combiner, inputs.newBatch()),
        bags.ids().column(),
        weights.column().cast(NumberTypes.scaled(weights.type())),
        combinerName);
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
        || (height > maxRows && SmallFrames.estimatedBytes(table.rows()) > maxBytes)) {
      return Optional.empty();
    }
    Column vector = table.vector().column();
    // Vectors of another size stay behind, or a wrong width could bring any number of bytes.
    Column fitting = when(size(vector).equalTo(width), vector.cast(table.type()));
    return SmallFrames.collect(
        table.rows().select(table.id().column(), fitting, when(vector.isNotNull(), size(vector))),
        maxRows,
        columns ->
            new Embeddings(
                columns[0], columns[1], columns[2], table.vector().name(), height, width));
  }
}
