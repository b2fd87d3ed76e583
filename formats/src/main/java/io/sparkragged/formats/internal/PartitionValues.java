package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.StructType;

/** What the folders above a file say, for a reader that opens the file itself. */
public final class PartitionValues {
  private PartitionValues() {}

  /** Takes a plain read of files, and gives each file's row of the partition columns. */
  public static Map<Path, Row> of(Dataset<Row> files) {
    FileIndex index = index(files);
    Map<Path, Row> values = new HashMap<>();
    for (PartitionDirectory partition :
        Scala.<PartitionDirectory>list(
            index.listFiles(Scala.seq(List.of()), Scala.seq(List.of())))) {
      Row row =
          (Row) CatalystTypeConverters.convertToScala(partition.values(), index.partitionSchema());
      Scala.<FileStatusWithMetadata>list(partition.files())
          .forEach(file -> values.put(file.getPath(), row));
    }
    return values;
  }

  public static StructType schemaOf(Dataset<Row> files) {
    return index(files).partitionSchema();
  }

  private static FileIndex index(Dataset<Row> files) {
    LogicalRelation scan = (LogicalRelation) files.queryExecution().analyzed();
    return ((HadoopFsRelation) scan.relation()).location();
  }
}
