package io.sparkragged.formats.internal.parquet.read;

import io.sparkragged.bridge.internal.ScanUpgrade;
import io.sparkragged.bridge.internal.Settings;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.BaseRelation;

/** Reads Spark's own Parquet source, but no subclass of it, with {@link ListReadingFormat}. */
public final class ListScanUpgrade implements ScanUpgrade {
  @Override
  public BaseRelation upgrade(BaseRelation relation) {
    if (!(relation instanceof HadoopFsRelation files)
        || files.fileFormat().getClass() != ParquetFileFormat.class
        || !Settings.parquetListReader()) {
      return relation;
    }
    return new HadoopFsRelation(
        files.location(),
        files.partitionSchema(),
        files.dataSchema(),
        files.bucketSpec(),
        new ListReadingFormat(),
        files.options(),
        files.sparkSession());
  }
}
