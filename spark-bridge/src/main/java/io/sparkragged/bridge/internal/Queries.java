package io.sparkragged.bridge.internal;

import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;

/** What DataFrame operations need of a query and Spark's public API lacks. */
public final class Queries {
  private static final int MAX_LEAVES = 4;

  private Queries() {}

  /** Returns the optimizer's guess, which can be far too low or too high. */
  public static double estimatedBytes(Dataset<Row> rows) {
    return rows.queryExecution().optimizedPlan().stats().sizeInBytes().toDouble();
  }

  /** Runs an action on a query's rows, with its session's settings and an entry in Spark's UI. */
  public static <T> T run(QueryExecution query, String name, Function<RDD<InternalRow>, T> action) {
    return SQLExecution.withNewExecutionId(
        query, scala.Option.apply(name), () -> action.apply(query.toRdd()));
  }

  /**
   * Returns the same rows with a plan of few leaves, for an operation that puts that plan into its
   * own twice. A larger plan hides behind one leaf, whose readers share its shuffles.
   */
  public static Dataset<Row> shallow(Dataset<Row> rows) {
    QueryExecution query = rows.queryExecution();
    if (rows.isStreaming() || query.analyzed().collectLeaves().size() <= MAX_LEAVES) {
      return rows;
    }
    return leaf(rows, () -> run(query, "stage", stage -> stage), () -> (long) estimatedBytes(rows));
  }

  /**
   * Computes the rows in one job, and keeps them in the checkpoint directory or else on the
   * executors. Spark's own checkpoint inherits its plan's size estimate, which a join multiplies
   * each time, but this one knows its true size.
   *
   * @param makeRoom runs just before the rows are stored
   * @param stored is told the RDD that holds the rows
   */
  public static Dataset<Row> checkpoint(
      Dataset<Row> rows, Runnable makeRoom, Consumer<RDD<?>> stored) {
    return run(
        rows.queryExecution(),
        "checkpoint",
        computed -> {
          makeRoom.run();
          JavaRDD<InternalRow> kept = computed.toJavaRDD().map(InternalRow::copy);
          boolean reliable = kept.context().getCheckpointDir().isDefined();
          if (reliable) {
            // The files are written by a second job, which should not compute the rows again.
            kept.persist(StorageLevel.MEMORY_AND_DISK()).checkpoint();
          } else {
            kept.rdd().localCheckpoint();
          }
          try {
            long bytes =
                kept.aggregate(
                    0L, (sum, row) -> sum + ((UnsafeRow) row).getSizeInBytes(), Long::sum);
            stored.accept(kept.rdd());
            return leaf(rows, kept::rdd, () -> bytes);
          } finally {
            if (reliable || !kept.isCheckpointed()) {
              kept.unpersist(false);
            }
          }
        });
  }

  private static Dataset<Row> leaf(
      Dataset<Row> like, Supplier<RDD<InternalRow>> rows, LongSupplier bytes) {
    SparkSession spark = like.sparkSession();
    return spark.baseRelationToDataFrame(new Leaf(spark.sqlContext(), like.schema(), rows, bytes));
  }

  private static final class Leaf extends BaseRelation implements TableScan {
    private final SQLContext context;
    private final StructType schema;
    private final Supplier<RDD<InternalRow>> rows;
    private final LongSupplier bytes;

    Leaf(
        SQLContext context,
        StructType schema,
        Supplier<RDD<InternalRow>> rows,
        LongSupplier bytes) {
      this.context = context;
      this.schema = schema;
      this.rows = rows;
      this.bytes = bytes;
    }

    @Override
    public SQLContext sqlContext() {
      return context;
    }

    @Override
    public StructType schema() {
      return schema;
    }

    @Override
    public long sizeInBytes() {
      return bytes.getAsLong();
    }

    @Override
    public boolean needConversion() {
      return false;
    }

    /** Without a conversion, Spark expects its internal rows under this type. */
    @Override
    @SuppressWarnings("unchecked")
    public RDD<Row> buildScan() {
      return (RDD<Row>) (RDD<?>) rows.get();
    }

    @Override
    public String toString() {
      return "RaggedRows";
    }
  }
}
