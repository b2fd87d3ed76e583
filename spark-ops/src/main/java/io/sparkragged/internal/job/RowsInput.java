package io.sparkragged.internal.job;

import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the rows are that get their events, and the reading. */
final class RowsInput {
  @Option(
      names = "--rows",
      paramLabel = "PATH",
      order = 14,
      description = "The rows that get their key's events: a file, a folder or a glob.")
  @Nullable String path;

  @Option(
      names = "--rows-table",
      paramLabel = "NAME",
      order = 14,
      description = "A table or view of a catalog, in place of --rows.")
  @Nullable String table;

  @Option(
      names = "--rows-where",
      paramLabel = "SQL",
      order = 14,
      description = "As --where, for the rows.")
  @Nullable String where;

  @Option(
      names = "--rows-format",
      paramLabel = "FORMAT",
      order = 14,
      description = "As --input-format, for the rows.")
  @Nullable String formatName;

  @Option(
      names = "--rows-schema",
      paramLabel = "COLUMNS",
      order = 14,
      description = "As --schema, for the rows.")
  @Nullable String schema;

  @Option(
      names = "--rows-read-option",
      paramLabel = "KEY=VALUE",
      order = 14,
      description = "As --read-option, for the rows.")
  Map<String, String> readOptions = new TreeMap<>();

  /** Rows that are the events themselves are read as those are, unless an option says otherwise. */
  Input beside(Input events) {
    Input defaults =
        Objects.equals(path, events.path) && Objects.equals(table, events.table)
            ? events
            : new Input();
    Input rows = new Input();
    rows.option = "--rows";
    rows.path = path;
    rows.table = table;
    rows.where = where;
    rows.formatName = formatName == null ? defaults.formatName : formatName;
    rows.schema = schema == null ? defaults.schema : schema;
    rows.readOptions.putAll(readOptions.isEmpty() ? defaults.readOptions : readOptions);
    return rows;
  }

  /** Messages about an input name the events' options, so this adds which they are for the rows. */
  static <T> T namingOptions(IOSupplier<T> reading) throws IOException {
    try {
      return reading.get();
    } catch (RuntimeException failure) {
      Outcome outcome = Failures.outcome(failure, Optional.empty());
      if (!Pattern.compile("--(input-format|schema|read-option)")
          .matcher(outcome.lastLine())
          .find()) {
        throw failure;
      }
      String message =
          outcome.lastLine()
              + " For --rows, the options are --rows-format, --rows-schema and --rows-read-option";
      throw outcome.status() == Outcome.WRONG_CALL
          ? new WrongCallException(message)
          : new JobFailedException(message);
    }
  }
}
