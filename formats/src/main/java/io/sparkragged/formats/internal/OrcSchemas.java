package io.sparkragged.formats.internal;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.orc.FileFormatException;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.orc.OrcUtils;
import org.apache.spark.sql.types.StructType;

/** Merges ORC schemas where Spark does not, although its reader widens numbers. */
public final class OrcSchemas {
  private OrcSchemas() {}

  /** Fails with the column and both files if their types do not go together. */
  public static StructType merge(SparkSession spark, List<Path> files) {
    FileSurvey survey =
        new FileSurvey(spark, "orc", scala.collection.immutable.Map$.MODULE$.empty());
    List<FileStatus> statuses =
        files.stream().map(file -> new FileStatus(0, false, 0, 0, 0, file)).toList();
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    return FileSchemas.read(
            spark, survey, statuses, true, (file, bytes, hadoop) -> schemaOf(file, hadoop))
        .merged(new TypeMerger(caseSensitive, TypeMerger::widerNumber))
        .get();
  }

  private static StructType schemaOf(Path file, Configuration hadoop) throws IOException {
    try (Reader reader = OrcFile.createReader(file, OrcFile.readerOptions(hadoop))) {
      return OrcUtils.toCatalystSchema(reader.getSchema());
    } catch (FileFormatException damaged) {
      // The scan reports or skips such a file, as the user has asked.
      return new StructType();
    }
  }
}
