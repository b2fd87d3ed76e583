package io.sparkragged.internal.frame;

import io.sparkragged.bridge.internal.Queries;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.slf4j.LoggerFactory;

/**
 * Cuts the lineage of a table, whose plan would else hold its predecessor's several times.
 *
 * <p>Every plan that reads a checkpoint holds its RDD, so the checkpoint may go when that is
 * garbage. Spark then frees the blocks of a local one, and this class deletes the files of a
 * reliable one.
 */
final class Checkpoints {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final AtomicInteger KEPT = new AtomicInteger();
  private static final long SHORT_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final int WORK_PER_LONG_PAUSE = 10;

  private static long nextCollection = System.nanoTime();

  private Checkpoints() {}

  /** Computes the rows now, and keeps them in the checkpoint directory or else on the executors. */
  static Dataset<Row> of(Dataset<Row> rows) {
    // Before this query begins, Spark's listeners still hold the last step's, and so its input.
    return Queries.checkpoint(rows, Checkpoints::collectGarbage, Checkpoints::freeWhenUnreachable);
  }

  /**
   * A table of any size takes next to nothing of the driver's heap, so the collector sees no need
   * to run, and Spark asks it to only twice an hour.
   */
  private static synchronized void collectGarbage() {
    long start = System.nanoTime();
    // One kept checkpoint is usually the source of the next, so only further ones can be garbage.
    if (KEPT.get() > 1 && start - nextCollection >= 0) {
      System.gc();
      long pause = System.nanoTime() - start;
      nextCollection = start + (pause > SHORT_PAUSE_NANOS ? WORK_PER_LONG_PAUSE * pause : 0);
    }
  }

  private static void freeWhenUnreachable(RDD<?> stored) {
    KEPT.incrementAndGet();
    CLEANER.register(stored, KEPT::decrementAndGet);
    if (stored.getCheckpointFile().isDefined()) {
      Folder folder = new Folder(stored.context(), new Path(stored.getCheckpointFile().get()));
      stored.context().addSparkListener(folder);
      CLEANER.register(stored, folder::delete);
    }
  }

  /** The files of a checkpoint, which no later application can read. */
  private static final class Folder extends SparkListener {
    private final SparkContext context;
    private final Path path;

    Folder(SparkContext context, Path path) {
      this.context = context;
      this.path = path;
    }

    @Override
    public void onApplicationEnd(SparkListenerApplicationEnd end) {
      delete();
    }

    void delete() {
      try {
        // Spark writes checkpoints under the context's settings, not a session's.
        path.getFileSystem(context.hadoopConfiguration()).delete(path, true);
      } catch (IOException failure) {
        LoggerFactory.getLogger(Checkpoints.class).warn("Could not delete {}", path, failure);
      }
      if (!context.isStopped()) {
        context.removeSparkListener(this);
      }
    }
  }
}
