package io.sparkragged.formats.internal;

import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2;

/** Tells the data sources that read a folder's files from those of tables and databases. */
public final class FileSources {
  private FileSources() {}

  public static boolean isPresent(SparkSession spark, String source) {
    try {
      DataSource.lookupDataSource(source, spark.sessionState().conf());
      return true;
    } catch (Exception absent) {
      return false;
    }
  }

  /** Fails as a read would if there is no source of that name. */
  public static boolean includes(SparkSession spark, String source) {
    Class<?> provider = DataSource.lookupDataSource(source, spark.sessionState().conf());
    return FileFormat.class.isAssignableFrom(provider)
        || FileDataSourceV2.class.isAssignableFrom(provider);
  }
}
