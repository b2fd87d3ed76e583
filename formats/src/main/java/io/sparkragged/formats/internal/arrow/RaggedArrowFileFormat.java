package io.sparkragged.formats.internal.arrow;

import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.formats.internal.DamageFilter;
import io.sparkragged.formats.internal.DatasetFiles;
import io.sparkragged.formats.internal.ExactNumbers;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.FileSchemas;
import io.sparkragged.formats.internal.FileSurvey;
import io.sparkragged.formats.internal.JavaFileFormat;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.Options;
import io.sparkragged.formats.internal.TypeMerger;
import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import io.sparkragged.formats.internal.arrow.read.ArrowFile;
import io.sparkragged.formats.internal.arrow.read.ArrowScan;
import io.sparkragged.formats.internal.arrow.read.ReadSettings;
import io.sparkragged.formats.internal.arrow.write.ArrowWriterFactory;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/** The data source {@code ragged-arrow}: Arrow IPC files. */
public final class RaggedArrowFileFormat extends JavaFileFormat implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String NAME = "ragged-arrow";

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public boolean supportDataType(DataType type) {
    SparkLine.check();
    return StoredTypes.contains(type);
  }

  @Override
  public boolean supportBatch(SparkSession spark, StructType schema) {
    return true;
  }

  @Override
  public boolean isSplitable(SparkSession spark, Map<String, String> options, Path path) {
    return true;
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    return new ArrowWriterFactory(checked(options), schema);
  }

  @Override
  protected Option<StructType> schemaOf(
      SparkSession spark, Map<String, String> options, List<FileStatus> files) {
    List<FileStatus> candidates = DatasetFiles.among(spark, options, files);
    // Scans skip empty files, so schema inference is the only place that can report one.
    candidates.sort(
        Comparator.comparing((FileStatus file) -> file.getLen() > 0)
            .thenComparing(file -> file.getPath().toString()));
    boolean all = checked(options).isOn("mergeSchema", true);
    String prefix = checked(options).get(Nanoseconds.PREFIX, "");
    FileSurvey survey = new FileSurvey(spark, NAME, options);
    TypeMerger merger =
        new TypeMerger(
            spark.sessionState().conf().caseSensitiveAnalysis(), RaggedArrowFileFormat::wider);
    return FileSchemas.read(
            spark,
            survey,
            candidates,
            all,
            (path, bytes, hadoop) -> {
              try (ArrowFile file = ArrowFile.open(path, hadoop)) {
                return Nanoseconds.addColumns(file.schema(), prefix, file.nanosecondTimestamps());
              }
            })
        .merged(merger);
  }

  // Each Scala version overrides one of the pair, as with inferSchema.

  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.immutable.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    return scan(spark, partitionSchema, required, options, hadoop);
  }

  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType dataSchema,
      StructType partitionSchema,
      StructType required,
      scala.collection.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    return scan(spark, partitionSchema, required, options, hadoop);
  }

  private static Options checked(Map<String, String> given) {
    return new Options(NAME, given)
        .requireKnown(
            List.of(
                "compression",
                "batchRows",
                "fixedSize.",
                Nanoseconds.TRUNCATE,
                Nanoseconds.PREFIX));
  }

  private static Function1<PartitionedFile, Iterator<InternalRow>> scan(
      SparkSession spark,
      StructType partitionSchema,
      StructType required,
      Map<String, String> given,
      Configuration hadoop) {
    Options options = checked(given);
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    Broadcast<SerializableConfiguration> settings = broadcast(spark, hadoop);
    ArrowScan scan =
        new ArrowScan(
            new ReadSettings(required, caseSensitive, Nanoseconds.of(spark, options, "false")),
            partitionSchema,
            options.isOn(FileFormat.OPTION_RETURNING_BATCH(), false),
            settings);
    return DamageFilter.around(
        DatasetFiles.around(scan, settings, given), given, FileException::isDamage);
  }

  private static @Nullable DataType wider(DataType first, DataType second) {
    return Set.of(first, second).equals(Set.of(DataTypes.StringType, DataTypes.BinaryType))
        ? DataTypes.BinaryType
        : ExactNumbers.common(first, second);
  }
}
