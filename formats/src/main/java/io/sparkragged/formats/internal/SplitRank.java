package io.sparkragged.formats.internal;

import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A number for the piece of a file that a row is read from, which ascends with the file's path and
 * then with the piece's offset. Like {@code input_file_name()}, it holds only before a shuffle.
 */
public final class SplitRank implements UDF0<Long> {
  private static final long serialVersionUID = 1;

  private final Broadcast<String[]> sortedPaths;
  private transient @Nullable UTF8String file;
  private transient @Nullable Long rank;

  private SplitRank(Broadcast<String[]> sortedPaths) {
    this.sortedPaths = sortedPaths;
  }

  /** Takes the qualified paths of all files that the rows come from. */
  public static Column among(SparkSession spark, Collection<Path> files) {
    String[] paths = files.stream().map(Path::toString).sorted().toArray(String[]::new);
    SplitRank rank =
        new SplitRank(JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(paths));
    return functions.udf(rank, DataTypes.LongType).asNondeterministic().asNonNullable().apply();
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Spark makes one object of the name for each split.
  public Long call() {
    UTF8String current = InputFileBlockHolder.getInputFilePath();
    if (rank == null || current != file) {
      rank = rankOf(current.toString(), InputFileBlockHolder.getStartOffset());
      file = current;
    }
    return rank;
  }

  private long rankOf(String uri, long offset) {
    String[] paths = sortedPaths.value();
    int index = Arrays.binarySearch(paths, new Path(URI.create(uri)).toString());
    if (index < 0) {
      throw new IllegalStateException(
          uri + " was not in the input when the job listed it; run the job again");
    }
    // Each file has an equal share of the numbers: 9 TB, if there are a million files.
    return index * (Long.MAX_VALUE / paths.length) + offset;
  }
}
