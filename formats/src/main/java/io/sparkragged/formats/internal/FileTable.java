package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTablePartition;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.Tuple2;

/** A table of the session's catalog that is a folder of plain files. */
public final class FileTable {
  private final SparkSession spark;
  private final CatalogTable definition;

  private FileTable(SparkSession spark, CatalogTable definition) {
    this.spark = spark;
    this.definition = definition;
  }

  static Optional<FileTable> of(SparkSession spark, CatalogTable definition) {
    Option<String> source = definition.provider();
    return source.isDefined()
            && !source.get().equalsIgnoreCase("hive")
            && definition.storage().locationUri().isDefined()
            && FileSources.includes(spark, source.get())
        ? Optional.of(new FileTable(spark, definition))
        : Optional.empty();
  }

  public Path folder() {
    return new Path(definition.location());
  }

  public String source() {
    return definition.provider().get();
  }

  /** The options that its files are read and written with. */
  public Map<String, String> options() {
    Map<String, String> options = new HashMap<>();
    Scala.<Tuple2<String, String>>list(definition.storage().properties()).stream()
        .filter(option -> !option._1().matches("(?i)path|serialization\\.format"))
        .forEach(option -> options.put(option._1(), option._2()));
    return options;
  }

  public StructType partitionSchema() {
    return definition.partitionSchema();
  }

  public boolean isBucketed() {
    return definition.bucketSpec().isDefined();
  }

  /** Brings the catalog in line with the folder, whose files have been replaced. */
  public void refresh(StructType rows) {
    ExternalCatalog catalog = spark.sharedState().externalCatalog();
    String database = definition.database();
    String table = definition.identifier().table();
    StructType columns = dataColumns(rows);
    if (!columns.equals(definition.dataSchema())) {
      catalog.alterTableDataSchema(database, table, columns);
    }
    catalog.alterTableStats(database, table, Option.empty());
    String name = definition.identifier().quotedString();
    spark.catalog().refreshTable(name);
    if (!partitionSchema().isEmpty() && definition.tracksPartitionsInCatalog()) {
      // An old partition may be gone, or have its files in a folder of its own.
      List<CatalogTablePartition> old =
          Scala.list(catalog.listPartitions(database, table, Option.empty()));
      catalog.dropPartitions(
          database,
          table,
          Scala.seq(old.stream().map(CatalogTablePartition::spec).toList()),
          /* ignoreIfNotExists= */ true,
          /* purge= */ false,
          /* retainData= */ true);
      spark.catalog().recoverPartitions(name);
    }
  }

  /** The columns that the files hold, with the comments that the table had for them. */
  private StructType dataColumns(StructType rows) {
    List<String> partitions = List.of(partitionSchema().fieldNames());
    StructType columns = new StructType();
    for (StructField field : rows.asNullable().fields()) {
      if (partitions.stream().noneMatch(field.name()::equalsIgnoreCase)) {
        Option<String> comment =
            definition
                .schema()
                .find(old -> old.name().equalsIgnoreCase(field.name()))
                .flatMap(StructField::getComment);
        columns = columns.add(comment.isDefined() ? field.withComment(comment.get()) : field);
      }
    }
    return columns;
  }
}
