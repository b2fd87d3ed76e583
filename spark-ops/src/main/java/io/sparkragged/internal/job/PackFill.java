package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.udf;

import io.sparkragged.internal.frame.TypedColumn;
import java.util.Locale;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Measures how full packs are, on their way to the output. */
final class PackFill {
  private static final int PACKS = 0;
  private static final int ENTRIES = 1;

  private final Tally tally;
  private final int length;

  PackFill(SparkSession spark, int length) {
    tally = new Tally(spark, 2);
    this.length = length;
  }

  Dataset<Row> measure(Dataset<Row> packs) {
    Column entries = size(col(TypedColumn.quote(packs.columns()[0])));
    return packs.where(
        udf(counter(tally), DataTypes.BooleanType).asNondeterministic().apply(entries));
  }

  /** A preview makes only as many packs as it needs. */
  String report(boolean isPreview) {
    long packs = tally.total(PACKS);
    long entries = tally.total(ENTRIES);
    if (packs == 0) {
      return "No row has entries, so there are no packs.";
    }
    double full = 100.0 * entries / packs / length;
    return String.format(
        Locale.ROOT,
        "%s%,d %s of %,d %s %,d %s: %.2f%% full, %.2f%% padding.",
        isPreview && packs > Preview.ROWS ? "The first " : "",
        packs,
        packs == 1 ? "pack" : "packs",
        length,
        packs == 1 ? "holds" : "hold",
        entries,
        entries == 1 ? "entry" : "entries",
        full,
        Math.max(0, 100 - full));
  }

  private static UDF1<Integer, Boolean> counter(Tally tally) {
    return entries -> {
      tally.add(PACKS, 1);
      tally.add(ENTRIES, entries);
      return true;
    };
  }
}
