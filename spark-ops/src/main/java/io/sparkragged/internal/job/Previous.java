package io.sparkragged.internal.job;

import java.util.Optional;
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

  Optional<Input> input() {
    if (input == null && (path != null || table != null)) {
      input = new Input();
      input.option = "--previous";
      input.path = path;
      input.table = table;
    }
    return Optional.ofNullable(input);
  }
}
