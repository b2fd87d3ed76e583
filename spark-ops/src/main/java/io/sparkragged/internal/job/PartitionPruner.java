package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.PartitionValues;
import io.sparkragged.formats.internal.RowFilter;
import io.sparkragged.formats.internal.text.TextSource;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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

  /** Returns fewer files, if that changes neither the rows nor the partition columns' types. */
  Optional<InputFiles> prune(InputFiles all, RowFilter filter) {
    Path input = all.input();
    if (!all.pattern().equals(TextSource.escapeGlob(input.toString()))
        || all.paths().stream()
            .noneMatch(file -> InputFiles.isPartition(file.getParent().getName()))) {
      return Optional.empty();
    }
    try {
      // The log of a stream counts only when its whole folder is read.
      if (input.getFileSystem(context.hadoop()).exists(new Path(input, Table.Kind.STREAM.log))) {
        return Optional.empty();
      }
      Dataset<Row> whole = listing(Map.of(), all.pattern());
      Set<Path> wanted = filter.filesThatMayPass(whole);
      // With no file, there would be no columns.
      if (wanted.isEmpty() || wanted.size() == all.paths().size()) {
        return Optional.empty();
      }
      List<Path> files = all.paths().stream().filter(wanted::contains).toList();
      String folders = Globs.of(files.stream().map(Path::getParent).distinct().toList());
      Dataset<Row> part = listing(Map.of(BASE_PATH, input.toString()), folders);
      return PartitionValues.schemaOf(part).equals(PartitionValues.schemaOf(whole))
          ? Optional.of(new InputFiles(input, folders, files, Optional.empty()))
          : Optional.empty();
    } catch (AnalysisException | IOException failure) {
      // Reading it all meets the same fault, and names it.
      return Optional.empty();
    }
  }

  private Dataset<Row> listing(Map<String, String> defaults, String pattern) {
    DataFrameReader reader =
        context.spark().read().format("binaryFile").options(defaults).options(options);
    schema.ifPresent(reader::schema);
    return reader.load(pattern);
  }
}
