package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.monotonically_increasing_id;

import io.sparkragged.EventLog;
import io.sparkragged.formats.internal.SplitRank;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.ExactTimes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that make an {@link EventLog} of a job's input. */
final class EventOptions {
  /** The columns that give an event's place in the input, under {@code --ties input}. */
  static final String SPLIT = FaultColumns.named("split");

  static final String ROW = FaultColumns.named("row");

  @Option(
      names = "--key",
      required = true,
      paramLabel = "K,K",
      order = 15,
      description = "The columns that tell whose event a row is.")
  List<String> keys = new ArrayList<>();

  @Option(
      names = "--order-by",
      required = true,
      paramLabel = "T,T",
      order = 16,
      description = "The columns that order the events.")
  List<String> order = new ArrayList<>();

  @Option(
      names = "--collect",
      required = true,
      paramLabel = "A,B",
      order = 17,
      description = "The columns that become lists.")
  List<String> collected = new ArrayList<>();

  @Option(
      names = "--keep-null-keys",
      order = 19,
      description = "Treat NULL as a key. Default: such rows are left out and counted.")
  boolean keepNullKeys;

  @Option(
      names = "--ties",
      paramLabel = "input|value",
      order = 19,
      converter = TiesParser.class,
      description =
          "Events that tie keep the order of their files' names and rows (the default), or go by the collected values.")
  Ties ties = Ties.INPUT;

  private @Nullable NullKeys nullKeys;

  /** An operation on the log, given the schema's spelling of the columns to collect. */
  interface Operation {
    Dataset<Row> apply(EventLog log, List<String> collect);
  }

  /**
   * Applies an operation to the events, which must come straight from the input.
   *
   * @param options those that are at fault if the operation refuses its arguments
   */
  Dataset<Row> apply(
      JobContext context,
      Input input,
      Dataset<Row> events,
      Optional<EarlierEvents> earlier,
      String options,
      Operation operation)
      throws IOException {
    StructType columns = FaultColumns.dropFrom(events).schema();
    List<String> orderBy = new ArrayList<>(ColumnNames.names("--order-by", order, columns));
    List<String> key = keyNames(columns);
    List<String> lists = ColumnNames.names("--collect", collected, columns);
    nullKeys = new NullKeys(context.spark());
    Dataset<Row> kept = keepNullKeys ? events : nullKeys.leaveOut(events, keyColumns(columns));
    Dataset<Row> ordered = ties == Ties.VALUE ? kept : numbered(context, input, kept, orderBy);
    Dataset<Row> all = earlier.isPresent() ? earlier.get().before(ordered, orderBy) : ordered;
    List<String> text =
        ColumnNames.names("--order-by", order, columns).stream()
            .filter(name -> all.schema().apply(name).dataType() instanceof StringType)
            .toList();
    Dataset<Row> result;
    try {
      EventLog log = EventLog.of(withNanoseconds(all, orderBy), key, orderBy);
      result = operation.apply(keepNullKeys ? log.keepingNullKeys() : log, lists);
    } catch (Exception failure) {
      text.forEach(name -> requireTyped(name, input));
      // Only analysis has run, so the columns are at fault and not the data.
      throw new WrongCallException(options, failure);
    }
    text.forEach(name -> checkTextOrder(name, context, input));
    return result;
  }

  static void checkMaxLength(@Nullable Integer maxLength) {
    if (maxLength != null && maxLength < 0) {
      throw new WrongCallException("--max-length is " + maxLength + " but must be at least 0");
    }
  }

  /** The columns that the options name, each once. */
  List<String> columnNames(StructType schema) {
    return Stream.of(
            keyNames(schema),
            ColumnNames.names("--order-by", order, schema),
            ColumnNames.names("--collect", collected, schema))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  List<String> keyNames(StructType schema) {
    return ColumnNames.names("--key", keys, schema);
  }

  Column[] keyColumns(StructType schema) {
    return ColumnNames.columns("--key", keys, schema);
  }

  /** It is complete once a query has read all the events. */
  long nullKeyCount() {
    return nullKeys == null ? 0 : nullKeys.count();
  }

  void reportNullKeys(JobContext context, String noun) {
    long count = nullKeyCount();
    if (count > 0) {
      context
          .err()
          .printf(
              "Left out %s %s%s with a NULL key; --keep-null-keys keeps such %ss.%n",
              count, noun, count == 1 ? "" : "s", noun);
    }
  }

  /** Puts the nanoseconds of each time that has them after it in the order. */
  private static Dataset<Row> withNanoseconds(Dataset<Row> events, List<String> orderBy) {
    Dataset<Row> exact = events;
    for (String time : List.copyOf(orderBy)) {
      Optional<Column> remainder = ExactTimes.remainder(events, time);
      if (remainder.isPresent()) {
        exact = exact.withColumn(ExactTimes.PREFIX + time, remainder.get());
        orderBy.add(orderBy.indexOf(time) + 1, ExactTimes.PREFIX + time);
      }
    }
    return exact;
  }

  /** Adds each event's place in the input to the events, and its columns to the order. */
  private static Dataset<Row> numbered(
      JobContext context, Input input, Dataset<Row> events, List<String> orderBy)
      throws IOException {
    Optional<InputFiles> files = input.files(context);
    if (files.isEmpty()) {
      context
          .err()
          .printf(
              "The source '%s' has no stable order of rows, so ties go by the collected values, as with --ties value.%n",
              input.table == null ? input.formatName : input.table);
      return events;
    }
    orderBy.addAll(List.of(SPLIT, ROW));
    // One task reads a split from start to end, so its ids ascend however the files are cut.
    return events
        .withColumn(SPLIT, SplitRank.among(context.spark(), files.get().paths()))
        .withColumn(ROW, monotonically_increasing_id());
  }

  /** Refuses a column that was read as text only because of some of its values. */
  static void requireTyped(String column, Input input) {
    String obstacle = input.untyped.get(column);
    if (obstacle != null) {
      throw new JobFailedException(
          ("The column '%s' looks like numbers or dates, but holds %s and would be ordered as text;"
                  + " give --read-option nullValue=TEXT or timestampFormat=PATTERN, convert it with"
                  + " transform, or declare it a string with --schema")
              .formatted(column, obstacle));
    }
  }

  private static void checkTextOrder(String column, JobContext context, Input input) {
    requireTyped(column, input);
    context
        .err()
        .printf(
            "'%s' is text, and is ordered as text. If it holds times or numbers, give --read-option timestampFormat=PATTERN or --schema.%n",
            column);
  }

  enum Ties {
    INPUT,
    VALUE
  }

  static final class TiesParser implements ITypeConverter<Ties> {
    @Override
    public Ties convert(String text) {
      return Choices.parse(Ties.values(), text);
    }
  }
}
