package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.FileTable;
import io.sparkragged.formats.internal.TableName;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A table or view of a catalog that a job reads.
 *
 * @param option the option that takes a path in its place
 */
record InputTable(JobContext context, String option, String name) {
  Dataset<Row> read(Map<String, String> options) {
    return blamingOption(() -> context.spark().read().options(options).table(name));
  }

  /** Returns the files of a table that has nothing but plain files. */
  Optional<InputFiles> files() {
    return folder()
        .map(folder -> new InputFiles(folder, folder.toString(), listed(), Optional.empty()));
  }

  /** Returns real paths that hold the rows. */
  List<Path> places() throws IOException {
    Optional<Path> home = blamingOption(() -> TableName.of(context.spark(), name).folder());
    List<Path> places = new ArrayList<>();
    for (Path place : home.map(List::of).orElseGet(this::listed)) {
      places.add(RealPaths.of(context.hadoop(), place));
    }
    return places;
  }

  private Optional<Path> folder() {
    return blamingOption(
        () -> TableName.of(context.spark(), name).asFiles().map(FileTable::folder));
  }

  private List<Path> listed() {
    return Arrays.stream(read(Map.of()).inputFiles())
        .map(uri -> new Path(URI.create(uri)))
        .sorted(Comparator.comparing(Path::toString))
        .toList();
  }

  private <T> T blamingOption(Callable<T> lookup) {
    try {
      return lookup.call();
    } catch (Exception failure) {
      throw new WrongCallException(option + "-table", failure);
    }
  }
}
