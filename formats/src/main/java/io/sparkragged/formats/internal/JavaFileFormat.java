package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;

/** What any of Spark's file formats needs if it is written in Java and has no state. */
public abstract class JavaFileFormat implements FileFormat, DataSourceRegister {
  /** Finds the schema of some files, in a list that is the callee's to change. */
  protected abstract Option<StructType> schemaOf(
      SparkSession spark, Map<String, String> options, List<FileStatus> files);

  // Scala 2.12 and 2.13 mean different types by Seq. Each build overrides one of the pair.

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
