package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name an earlier output of {@code sequences}. */
final class Previous {
  @Option(
      names = "--previous",
      paramLabel = "PATH",
      order = 18,
      description =
          "An earlier output, whose events count as input that comes first. It needs the columns of --order-by as lists.")
  @Nullable String path;

  @Option(
      names = "--previous-table",
      paramLabel = "NAME",
      order = 18,
      description = "A table of a catalog, in place of --previous.")
  @Nullable String table;

  private @Nullable Input input;

  /** Drops an output without rows, whose files may not even tell its columns. */
  void dropIfEmpty(JobContext context) throws IOException {
    if (path == null || path.isBlank()) {
      return;
    }
    Path folder = new Path(path);
    FileSystem fileSystem = folder.getFileSystem(context.hadoop());
    if (fileSystem.exists(new Path(folder, Swap.SUCCESS))
        && Arrays.stream(
                fileSystem.listStatus(folder, entry -> !InputFiles.isHidden(entry.getName())))
            .allMatch(entry -> entry.isFile() && entry.getLen() == 0)) {
      path = null;
      input = null;
    }
  }

  Optional<Input> input() {
    if (input == null && (path != null || table != null)) {
      input = new Input();
      input.option = "--previous";
      input.path = path;
      input.table = table;
      input.getsSchemaLater = true;
    }
    return Optional.ofNullable(input);
  }
}
