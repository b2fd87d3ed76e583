package io.sparkragged.formats.internal.parquet;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.ExactNumbers;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.FileSchemas;
import io.sparkragged.formats.internal.FileSurvey;
import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.TypeMerger;
import io.sparkragged.formats.internal.parquet.read.FileTimes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.Footer;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map;

/**
 * Infers the schema of Parquet files. Spark's own inference is not used because it fails when Kryo
 * requires registration, and it skips files by different rules than its scans.
 */
final class ParquetSchemas implements FileSchemas.Reader {
  private static final long serialVersionUID = 1L;

  /** Summary files describe the other files, so they are read first. */
  private static final List<String> SUMMARIES =
      List.of(
          ParquetFileWriter.PARQUET_METADATA_FILE, ParquetFileWriter.PARQUET_COMMON_METADATA_FILE);

  /** A task outside a query does not get the session's settings. */
  private final HashMap<String, String> settings = new HashMap<>();

  private final String nanosecondsPrefix;

  private ParquetSchemas(SQLConf session, String nanosecondsPrefix) {
    this.nanosecondsPrefix = nanosecondsPrefix;
    Scala.list(session.getAllConfs()).stream()
        .filter(setting -> setting._1().startsWith("spark.sql."))
        .forEach(setting -> settings.put(setting._1(), setting._2()));
  }

  static Option<StructType> infer(
      SparkSession spark,
      String format,
      Map<String, String> options,
      String nanosecondsPrefix,
      List<FileStatus> files) {
    SQLConf session = spark.sessionState().conf();
    files.sort(
        Comparator.comparing((FileStatus file) -> -SUMMARIES.indexOf(file.getPath().getName()))
            .thenComparing(file -> file.getPath().toString()));
    boolean all = new ParquetOptions(options, session).mergeSchema();
    FileSurvey survey = new FileSurvey(spark, format, options);
    boolean widens = !spark.version().startsWith("3.");
    return FileSchemas.read(
            spark, survey, files, all, new ParquetSchemas(session, nanosecondsPrefix))
        .merged(
            new TypeMerger(
                session.caseSensitiveAnalysis(), (one, other) -> wider(one, other, widens)))
        .map(merged -> (StructType) typed(merged));
  }

  @Override
  public StructType schemaOf(Path file, long bytes, Configuration hadoop) throws IOException {
    SQLConf session = new SQLConf();
    settings.forEach(session::setConfString);
    ParquetToSparkSchemaConverter converter = new ParquetToSparkSchemaConverter(session);
    try {
      Optional<PlainFooter> plain =
          PlainFooter.read(file, bytes, hadoop, FileTimes.Defaults.hasPlainInt96(session), true);
      ParquetMetadata footer =
          plain.isPresent()
              ? plain.get().metadata(ParquetMetadataConverter.SKIP_ROW_GROUPS)
              : libraryFooter(file, bytes, hadoop);
      StructType schema =
          ParquetFileFormat.readSchemaFromFooter(new Footer(file, footer), converter);
      if (plain.isEmpty() || !plain.get().needsConversion(column -> true)) {
        return schema;
      }
      StoredColumn stored =
          new StoredColumn(
              converter.convertParquetColumn(footer.getFileMetaData().getSchema(), Option.empty()),
              plain.get());
      return Nanoseconds.addColumns(
          (StructType) stored.retype(schema, (type, leaf) -> typeOf(leaf, type, session)),
          nanosecondsPrefix,
          Arrays.stream(schema.fieldNames())
              .filter(name -> stored.hasNanoseconds(name, true))
              .toList());
    } catch (FileNotFoundException missing) {
      throw missing;
    } catch (Exception failure) {
      throw new FooterException(file, failure);
    }
  }

  /** The library decrypts a footer, or says what is wrong with it. */
  private static ParquetMetadata libraryFooter(Path file, long bytes, Configuration hadoop)
      throws IOException {
    ParquetReadOptions footerOnly =
        HadoopReadOptions.builder(hadoop, file)
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();
    FileStatus status = new FileStatus(bytes, false, 0, 0, 0, file);
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromStatus(status, hadoop), footerOnly)) {
      return reader.getFooter();
    }
  }

  /** {@code stated} differs from the leaf's plain type if the footer has a schema of Spark's. */
  private static DataType typeOf(StoredColumn leaf, DataType stated, SQLConf session) {
    Meaning meaning = Objects.requireNonNull(leaf.meaning());
    if (meaning instanceof Meaning.Nulls) {
      return stated instanceof NullType ? stated : meaning.type();
    } else if (!stated.equals(leaf.type())
        || (meaning instanceof Meaning.Count
            && meaning.isNanosecondTimestamp()
            && session.legacyParquetNanosAsLong())) {
      return stated;
    }
    return meaning.type().equals(DataTypes.TimestampNTZType)
            && !session.parquetInferTimestampNTZEnabled()
        ? DataTypes.TimestampType
        : meaning.type();
  }

  /** The reader of Spark 3.5 does not widen a value to another physical type. */
  private static @Nullable DataType wider(DataType first, DataType second, boolean widens) {
    if (first.equals(Meaning.UNTYPED) || second.equals(Meaning.UNTYPED)) {
      return first.equals(Meaning.UNTYPED) ? second : first;
    }
    DataType wider = ExactNumbers.common(first, second);
    return widens || !(DataTypes.LongType.equals(wider) || DataTypes.DoubleType.equals(wider))
        ? wider
        : null;
  }

  /** A column to which no file gives a type is an int, as it is for Spark. */
  private static DataType typed(DataType type) {
    return Types.mapScalars(
        type, scalar -> scalar.equals(Meaning.UNTYPED) ? DataTypes.IntegerType : scalar);
  }

  private static final class FooterException extends FileException {
    private static final long serialVersionUID = 1L;

    FooterException(Path file, Exception cause) {
      super(
          "Cannot read the schema of " + file + ": " + cause.getMessage(),
          ParquetDamage.isDamage(cause));
      initCause(cause);
    }
  }
}
