package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.FileSources;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.apache.spark.sql.RuntimeConfig;

/** A folder in which a log says which files count. The others may hold old or unfinished rows. */
record Table(Kind kind, Path folder) {
  enum Kind {
    DELTA("Delta table", "delta", "_delta_log"),
    HUDI("Hudi table", "hudi", ".hoodie"),
    ICEBERG("Iceberg table", "iceberg", "metadata"),
    /** Spark's own file sources follow this log. */
    STREAM("streaming output", "", "_spark_metadata");

    final String title;
    final String source;
    final String log;

    Kind(String title, String source, String log) {
      this.title = title;
      this.source = source;
      this.log = log;
    }

    static boolean isSource(String name) {
      return Arrays.stream(values()).anyMatch(kind -> kind.source.equalsIgnoreCase(name));
    }
  }

  /** The table whose log this entry of a folder is. */
  static Optional<Table> ofLog(FileSystem fileSystem, FileStatus entry) throws IOException {
    for (Kind kind : Kind.values()) {
      if (entry.getPath().getName().equals(kind.log) && isLog(fileSystem, kind, entry.getPath())) {
        return Optional.of(new Table(kind, entry.getPath().getParent()));
      }
    }
    return Optional.empty();
  }

  /** The data source for the table that is at this very path, if Spark has its jar. */
  static Optional<String> sourceAt(JobContext context, Path path) throws IOException {
    Path real = RealPaths.of(context.hadoop(), path);
    return around(context.hadoop(), List.of(real))
        .filter(table -> table.folder.equals(real) && table.kind != Kind.STREAM)
        .map(table -> table.kind.source)
        .filter(source -> FileSources.isPresent(context.spark(), source));
  }

  /** Returns what a table's source takes for its folder. */
  static String address(JobContext context, String source, Path folder) throws IOException {
    Path real = RealPaths.of(context.hadoop(), folder);
    if (!source.equalsIgnoreCase(Kind.ICEBERG.source)) {
      return real.toString();
    }
    // Iceberg creates no table at a path, and asks Hive's metastore about one. A catalog of the
    // folder above needs neither.
    String catalog = "folder_" + UUID.randomUUID().toString().replace('-', '_');
    String setting = "spark.sql.catalog." + catalog;
    RuntimeConfig settings = context.spark().conf();
    settings.set(setting, "org.apache.iceberg.spark.SparkCatalog");
    settings.set(setting + ".type", "hadoop");
    settings.set(setting + ".warehouse", real.getParent().toString());
    return catalog + "." + TypedColumn.quote(real.getName());
  }

  /** A table that one of the folders is, or lies in. */
  static Optional<Table> around(Configuration hadoop, List<Path> folders) throws IOException {
    Set<Path> seen = new HashSet<>();
    for (Path start : folders) {
      FileSystem fileSystem = start.getFileSystem(hadoop);
      for (Path folder = start; folder != null && seen.add(folder); folder = folder.getParent()) {
        for (Kind kind : Kind.values()) {
          if (isLog(fileSystem, kind, new Path(folder, kind.log))) {
            return Optional.of(new Table(kind, folder));
          }
        }
      }
    }
    return Optional.empty();
  }

  private static boolean isLog(FileSystem fileSystem, Kind kind, Path log) throws IOException {
    try {
      // Any folder may be called "metadata".
      return fileSystem.exists(log)
          && (kind != Kind.ICEBERG
              || Arrays.stream(fileSystem.listStatus(log))
                  .anyMatch(file -> file.getPath().getName().contains(".metadata.json")));
    } catch (AccessControlException | AccessDeniedException closed) {
      // Users often may not look at the folders above their own.
      return false;
    }
  }

  @Override
  public String toString() {
    return "the %s %s (it has '%s')".formatted(kind.title, RealPaths.display(folder), kind.log);
  }
}
