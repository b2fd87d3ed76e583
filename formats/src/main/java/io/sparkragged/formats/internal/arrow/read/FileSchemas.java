package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.FileSurvey;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** The distinct schemas of some files, each with the first file that has it. */
public final class FileSchemas implements FileSurvey.Findings {
  private static final long serialVersionUID = 1L;

  private final LinkedHashMap<StructType, String> files = new LinkedHashMap<>();

  @Override
  public void add(Path path, long bytes, Configuration hadoop) {
    try (ArrowFile file = ArrowFile.open(path, hadoop)) {
      files.putIfAbsent(file.schema(), path.toString());
    }
  }

  public void addAll(FileSchemas later) {
    later.files.forEach(files::putIfAbsent);
  }

  public boolean isEmpty() {
    return files.isEmpty();
  }

  /** Returns a schema that holds every value of every file. */
  public StructType merged(boolean caseSensitive) {
    TypeMerger merger = new TypeMerger(caseSensitive);
    DataType merged = files.keySet().iterator().next();
    for (Map.Entry<StructType, String> file : files.entrySet()) {
      try {
        merged = merger.merge("", merged, file.getKey());
      } catch (TypeMerger.Conflict conflict) {
        // The merged type no longer tells which file brought it.
        files.forEach((schema, name) -> requireAgreement(merger, schema, name, file));
        throw conflict;
      }
    }
    return (StructType) merged;
  }

  private static void requireAgreement(
      TypeMerger merger, StructType schema, String name, Map.Entry<StructType, String> other) {
    try {
      merger.merge("", schema, other.getKey());
    } catch (TypeMerger.Conflict conflict) {
      throw new ArrowFileException(
          ("Column '%s' is %s in %s but %s in %s; give a schema that reads both or leaves it out,"
                  + " or read the files apart and cast it")
              .formatted(conflict.column, conflict.first, name, conflict.second, other.getValue()),
          false);
    }
  }
}
