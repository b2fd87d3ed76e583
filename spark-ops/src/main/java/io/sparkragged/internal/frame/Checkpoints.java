package io.sparkragged.internal.frame;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Cuts the lineage of a table, whose plan would else hold its predecessor's several times. */
final class Checkpoints {
  private Checkpoints() {}

  /** Computes the rows now, and keeps them in the checkpoint directory or else on the executors. */
  static Dataset<Row> of(Dataset<Row> rows) {
    // A checkpoint inherits its plan's size estimate, and a join's is the product of its sides'.
    // That number's digits would multiply with each step. A loaded cache knows the true size,
    // which also lets Spark go on broadcasting a small table.
    rows.persist();
    try {
      rows.count();
      return rows.sparkSession().sparkContext().getCheckpointDir().isDefined()
          ? rows.checkpoint()
          : rows.localCheckpoint();
    } finally {
      rows.unpersist();
    }
  }
}
