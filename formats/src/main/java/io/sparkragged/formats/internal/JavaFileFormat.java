package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * The base of a file format that is written in Java. It hides the differences between Scala
 * versions.
 */
public abstract class JavaFileFormat implements FileFormat, DataSourceRegister {
  /** Finds the schema of some files. It may change the list, for example to sort it. */
  protected abstract Option<StructType> schemaOf(
      SparkSession spark, Map<String, String> options, List<FileStatus> files);

  /**
   * Returns what reads the {@code required} columns of a file as rows, in a task. Spark adds the
   * partition columns. A format that gives batches overrides {@code buildReaderWithPartitionValues}
   * instead.
   */
  protected Function1<PartitionedFile, Iterator<InternalRow>> rowReader(
      SparkSession spark,
      StructType all,
      StructType required,
      Map<String, String> options,
      Configuration hadoop) {
    throw new UnsupportedOperationException(shortName() + " has no reader of rows");
  }

  // Scala 2.12 and 2.13 mean different types by Seq. Each build overrides one of each pair.

  @SuppressWarnings("MissingOverride")
  public Option<StructType> inferSchema(
      SparkSession spark,
      Map<String, String> options,
      scala.collection.immutable.Seq<FileStatus> files) {
    SparkLine.check();
    return schemaOf(spark, options, Scala.list(files));
  }

  @SuppressWarnings("MissingOverride")
  public Option<StructType> inferSchema(
      SparkSession spark, Map<String, String> options, scala.collection.Seq<FileStatus> files) {
    SparkLine.check();
    return schemaOf(spark, options, Scala.list(files));
  }

  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReader(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.immutable.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    return rowReader(spark, dataSchema, required, options, hadoop);
  }

  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReader(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    return rowReader(spark, dataSchema, required, options, hadoop);
  }

  /** Equal formats let Spark see that two scans are the same, and reuse a cache or a shuffle. */
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof JavaFileFormat format && shortName().equals(format.shortName());
  }

  @Override
  public final int hashCode() {
    return shortName().hashCode();
  }

  @Override
  public final String toString() {
    return shortName();
  }

  protected static Broadcast<SerializableConfiguration> broadcast(
      SparkSession spark, Configuration hadoop) {
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .broadcast(new SerializableConfiguration(hadoop));
  }
}
