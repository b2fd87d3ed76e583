package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.CatalogPlugin;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V1Table;

/** The place of a table in one of the session's catalogs, whether or not there is one. */
public record TableName(SparkSession spark, CatalogPlugin catalog, Identifier identifier) {
  /** Takes a name as SQL spells it, with as many of its parts as the session needs. */
  public static TableName of(SparkSession spark, String name) throws AnalysisException {
    CatalogManager catalogs = spark.sessionState().catalogManager();
    List<String> parts =
        Scala.list(spark.sessionState().sqlParser().parseMultipartIdentifier(name));
    int last = parts.size() - 1;
    boolean namesCatalog = last > 0 && catalogs.isCatalogRegistered(parts.get(0));
    String[] namespace =
        last == 0
            ? catalogs.currentNamespace()
            : parts.subList(namesCatalog ? 1 : 0, last).toArray(String[]::new);
    return new TableName(
        spark,
        namesCatalog ? catalogs.catalog(parts.get(0)) : catalogs.currentCatalog(),
        Identifier.of(namespace, parts.get(last)));
  }

  public boolean isInSessionCatalog() {
    return catalog.name().equalsIgnoreCase("spark_catalog");
  }

  public boolean exists() {
    return catalog instanceof TableCatalog tables && tables.tableExists(identifier);
  }

  /** Returns the table, if it is a folder of files that one of Spark's file sources reads. */
  public Optional<FileTable> asFiles() throws AnalysisException {
    return load()
        .filter(V1Table.class::isInstance)
        .flatMap(table -> FileTable.of(spark, ((V1Table) table).v1Table()));
  }

  /** Returns the table, if its catalog replaces it at once or not at all, as Delta's does. */
  public Optional<Table> asTransactional() throws AnalysisException {
    return load()
        .filter(table -> catalog instanceof StagingTableCatalog && !(table instanceof V1Table));
  }

  /** Returns the folder of a table that has one. */
  public Optional<Path> folder() throws AnalysisException {
    Optional<Path> ofFiles = asFiles().map(FileTable::folder);
    return ofFiles.isPresent()
        ? ofFiles
        : asTransactional()
            .map(table -> table.properties().get(TableCatalog.PROP_LOCATION))
            .map(Path::new);
  }

  private Optional<Table> load() throws AnalysisException {
    return exists()
        ? Optional.of(((TableCatalog) catalog).loadTable(identifier))
        : Optional.empty();
  }
}
