package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.udf;

import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;

/** Leaves out the events that have a NULL in their key, and counts them on the way. */
final class NullKeys {
  private final Tally tally;

  NullKeys(SparkSession spark) {
    tally = new Tally(spark, 1);
  }

  Dataset<Row> leaveOut(Dataset<Row> events, Column[] key) {
    Column isWhole = Arrays.stream(key).map(Column::isNotNull).reduce(Column::and).orElseThrow();
    // Spark would test a deterministic condition on a partition column once for each folder.
    Column counted = udf(counter(tally), DataTypes.BooleanType).asNondeterministic().apply();
    return events.where(isWhole.or(counted));
  }

  /** It is complete once a query has read all the events. */
  long count() {
    return tally.total(0);
  }

  private static UDF0<Boolean> counter(Tally tally) {
    return () -> {
      tally.add(0, 1);
      return false;
    };
  }
}
