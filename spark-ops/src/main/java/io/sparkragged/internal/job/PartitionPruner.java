package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.PartitionValues;
import io.sparkragged.formats.internal.RowFilter;
import io.sparkragged.formats.internal.text.TextSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Narrows an input to the partition folders that a condition may find rows in. Spark does that too,
 * but only after it has opened every file for its columns.
 *
 * @param options those for Spark's reader, in any letter case
 * @param schema the user's, which may give the partition columns their types
 */
record PartitionPruner(
    JobContext context, Map<String, String> options, Optional<StructType> schema) {
  /** The option that keeps the columns of the folders above those that are read. */
  static final String BASE_PATH = "basePath";

  /** Returns the columns that the folders' names give. */
  StructType columns(InputFiles all) {
    return all.paths().stream().anyMatch(file -> InputFiles.isPartition(file.getParent().getName()))
        ? PartitionValues.schemaOf(listing(Map.of(), all.pattern()))
        : new StructType();
  }

  /** Returns fewer files, if that changes neither the rows nor the partition columns' types. */
  Optional<InputFiles> prune(InputFiles all, RowFilter filter)
      throws IOException, AnalysisException {
    Path input = all.input();
    StructType columns = columns(all);
    // A glob has no one base path, and the log of a stream counts only for its whole folder.
    if (columns.isEmpty()
        || !all.pattern().equals(TextSource.escapeGlob(input.toString()))
        || input.getFileSystem(context.hadoop()).exists(new Path(input, Table.Kind.STREAM.log))) {
      return Optional.empty();
    }
    Set<Path> wanted = filter.filesThatMayPass(listing(Map.of(), all.pattern()));
    // If no file is wanted, the last folder still has to give the columns.
    Set<Path> folders =
        wanted.isEmpty()
            ? Set.of(all.paths().get(all.paths().size() - 1).getParent())
            : wanted.stream().map(Path::getParent).collect(Collectors.toSet());
    List<Path> files =
        all.paths().stream().filter(file -> folders.contains(file.getParent())).toList();
    String pattern = Globs.of(folders.stream().sorted().toList());
    return files.size() < all.paths().size()
            && PartitionValues.schemaOf(listing(Map.of(BASE_PATH, input.toString()), pattern))
                .equals(columns)
        ? Optional.of(new InputFiles(input, pattern, files, Optional.empty()))
        : Optional.empty();
  }

  private Dataset<Row> listing(Map<String, String> defaults, String pattern) {
    DataFrameReader reader =
        context.spark().read().format("binaryFile").options(defaults).options(options);
    schema.ifPresent(reader::schema);
    return reader.load(pattern);
  }
}
