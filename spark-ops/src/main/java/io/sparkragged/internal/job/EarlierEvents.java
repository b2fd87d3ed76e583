package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.BlankColumns.isBlank;
import static org.apache.spark.sql.functions.arrays_zip;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.greatest;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.posexplode;
import static org.apache.spark.sql.functions.posexplode_outer;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.sort_array;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.ExactTimes;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The events in an earlier output of {@code sequences}, taken out of their lists again.
 *
 * <p>Where that output holds a vocabulary's ids, the values are gone. Such ids travel in a column
 * of their own, and take their places once the new values have been encoded.
 */
final class EarlierEvents {
  private static final Checks CHECKS = new Checks("--previous");
  private static final String POSITION = FaultColumns.named("position");
  private static final String ENTRY = FaultColumns.named("entry");

  private final Dataset<Row> events;
  private final Dataset<Row> sequences;
  private final List<String> key;
  private final List<String> lists;
  private final boolean keepsEmptyKeys;
  private final List<String> encoded = new ArrayList<>();

  /**
   * Reads the earlier output, and refuses one that the new events cannot be added to.
   *
   * @param origins what this run makes of the key's columns and of the lists that it needs
   * @param keepsEmptyKeys whether a key without events gets one of NULLs, for a run that keeps none
   */
  EarlierEvents(
      JobContext context,
      Input previous,
      Dataset<Row> events,
      List<String> key,
      Map<String, ListOrigin> origins,
      boolean keepsEmptyKeys)
      throws IOException {
    this.events = events;
    this.key = key;
    this.keepsEmptyKeys = keepsEmptyKeys;
    lists = origins.keySet().stream().filter(name -> !key.contains(name)).toList();
    Dataset<Row> found = previous.read(context, false);
    origins.forEach((name, origin) -> check(field(found, name), name, origin));
    StructType schema =
        withoutGuesses(found, previous.infersTypes(context), previous.partitionColumns(context));
    if (schema.equals(found.schema())) {
      sequences = found;
    } else {
      previous.schema = schema.toDDL();
      sequences = previous.read(context, false);
    }
    for (String name : lists) {
      if (!(field(sequences, name).dataType() instanceof ArrayType)) {
        throw lacking(name);
      }
    }
  }

  /** Returns the events under the input's names, each with its file. */
  Dataset<Row> withFiles() {
    return explode(List.of(input_file_name().as(FaultColumns.FILE)), false)
        .drop(POSITION)
        .drop(idColumns().toArray(String[]::new));
  }

  /**
   * Returns these events and the new ones, and adds to the order what puts these first among ties.
   */
  Dataset<Row> before(Dataset<Row> newer, List<String> orderBy) {
    Dataset<Row> older = inOrder(newer, orderBy);
    Dataset<Row> typed = newer;
    for (String name : Stream.concat(key.stream(), lists.stream()).toList()) {
      DataType own = typeOf(name);
      DataType earlier = encoded.contains(name) ? own : older.schema().apply(name).dataType();
      Column column = col(TypedColumn.quote(name));
      // Numbers and times widen in the union, as they do between files.
      if (!EarlierTypes.mixText(earlier, own)) {
        if (!earlier.sameType(own)) {
          DataType common = commonType(older, typed, name);
          older = keepingDigits(older, name, common);
          typed = keepingDigits(typed, name, common);
        }
      } else if (isBlank(newer, name)) {
        typed = typed.withColumn(name, lit(null).cast(earlier));
      } else if (isBlank(older, name)) {
        older = older.withColumn(name, lit(null).cast(own));
      } else if (Types.isInteger(own)) {
        // A day's ids may happen to be all digits.
        typed = typed.withColumn(name, column.cast(earlier));
      } else if (Types.isInteger(earlier) && ListOrigin.of(field(sequences, name)).isPresent()) {
        older = older.withColumn(name, column.cast(own));
      } else {
        throw mismatch(older, name);
      }
    }
    // Ids cannot be compared with values, so they keep their order even under --ties value.
    if (!encoded.isEmpty() && !orderBy.contains(EventOptions.ROW)) {
      orderBy.addAll(List.of(EventOptions.SPLIT, EventOptions.ROW));
      typed = typed.withColumn(EventOptions.SPLIT, lit(0L)).withColumn(EventOptions.ROW, lit(0L));
    }
    return older
        .withColumn(EventOptions.SPLIT, lit(-1L))
        .withColumnRenamed(POSITION, EventOptions.ROW)
        .unionByName(typed, true);
  }

  private DataType commonType(Dataset<Row> older, Dataset<Row> newer, String name) {
    Column column = col(TypedColumn.quote(name));
    try {
      return older
          .select(column)
          .unionByName(newer.select(column), true)
          .schema()
          .apply(0)
          .dataType();
    } catch (Exception incompatible) {
      throw mismatch(older, name);
    }
  }

  private WrongCallException mismatch(Dataset<Row> older, String name) {
    return refusal(
        "its '%s' holds %s, but the input's holds %s; give both one type, with --schema or with transform"
            .formatted(
                name,
                older.schema().apply(name).dataType().catalogString(),
                typeOf(name).catalogString()));
  }

  /** Large ids would become equal as floating-point numbers, and their keys' events would mix. */
  private static Dataset<Row> keepingDigits(Dataset<Row> rows, String name, DataType common) {
    Column value = col(TypedColumn.quote(name));
    Column failure =
        CHECKS.failure(
            "'%s' holds %s, which would lose digits beside the floating-point numbers of other events; give both one type, with --schema or with transform",
            name, value.cast(DataTypes.StringType));
    Column isLost = EarlierTypes.losesDigits(value, rows.schema().apply(name).dataType(), common);
    return rows.withColumn(name, when(isLost, failure).otherwise(value));
  }

  /**
   * The lists have lost the nanoseconds that ordered them. Where the other columns would order a
   * key's events differently, its positions stand in for those, ahead of any new event's.
   */
  private Dataset<Row> inOrder(Dataset<Row> newer, List<String> orderBy) {
    Optional<String> time =
        orderBy.stream()
            .filter(name -> lists.contains(name) && ExactTimes.remainder(newer, name).isPresent())
            .findFirst();
    Column[] sortKey =
        lists.stream()
            .filter(name -> orderBy.contains(name) || !orderBy.contains(EventOptions.ROW))
            .map(this::earlier)
            .toArray(Column[]::new);
    if (time.isEmpty() || sortKey.length == 1) {
      return explode(List.of(), keepsEmptyKeys);
    }
    Column entries = arrays_zip(sortKey);
    String digits = ExactTimes.PREFIX + time.get();
    Column unsortedSize = when(sort_array(entries).notEqual(entries), size(entries));
    return explode(List.of(unsortedSize.as(digits)), keepsEmptyKeys)
        .withColumn(digits, col(POSITION).minus(col(TypedColumn.quote(digits))));
  }

  /** The further columns to collect, and to drop once {@link #merges} have used them. */
  List<String> idColumns() {
    return encoded.stream().map(EarlierEvents::idColumn).toList();
  }

  /** The expressions that put the earlier ids among the new ones. */
  List<NewColumns.Definition> merges() {
    return encoded.stream()
        .map(
            name ->
                new NewColumns.Definition(
                    name,
                    "zip_with(%s, %s, (earlier, newer) -> coalesce(earlier, newer))"
                        .formatted(TypedColumn.quote(idColumn(name)), TypedColumn.quote(name))))
        .toList();
  }

  private static String idColumn(String name) {
    return "earlier ids of " + name;
  }

  private StructField field(Dataset<Row> rows, String name) {
    return rows.schema()
        .apply(TypedColumn.find(rows, name).orElseThrow(() -> lacking(name)).name());
  }

  private WrongCallException lacking(String name) {
    return refusal(
        key.contains(name)
            ? "it lacks the key's column '%s'".formatted(name)
            : "it has no list '%s'; the run that writes it must --collect the columns of --order-by too, and keep all its lists"
                .formatted(name));
  }

  private void check(StructField field, String name, ListOrigin wanted) {
    boolean mayBeIds = Types.isInteger(Types.leaf(field.dataType()));
    ListOrigin origin =
        ListOrigin.of(field)
            .orElseGet(
                () -> {
                  if (wanted == ListOrigin.EVENTS
                      || (wanted == ListOrigin.VOCABULARY && !mayBeIds)) {
                    return ListOrigin.EVENTS;
                  } else if (wanted == ListOrigin.VOCABULARY
                      && Types.leaf(typeOf(name)) instanceof StringType) {
                    return ListOrigin.VOCABULARY;
                  }
                  throw refusal(
                      "it does not say whether its '%s' has been changed already as this run changes it; keep the events' own values in it, and change them in a second step, with transform"
                          .formatted(name));
                });
    if (origin == ListOrigin.EXPRESSION
        || (origin == ListOrigin.VOCABULARY && key.contains(name))) {
      throw refusal(
          "its '%s' no longer holds the events' values, since %s replaced them; keep those in it, and change them in a second step, with transform"
              .formatted(name, origin == ListOrigin.EXPRESSION ? "a --with" : "a vocabulary"));
    } else if (origin == ListOrigin.VOCABULARY) {
      encoded.add(name);
    }
  }

  /** The lists that hold ids already, so that this run must use the vocabulary that gave them. */
  List<String> encoded() {
    return encoded;
  }

  /** The types of text and of partition folders are guesses, such as a number for the key "007". */
  private StructType withoutGuesses(
      Dataset<Row> found, boolean areAllGuesses, StructType partitions) {
    StructField[] fields = found.schema().fields().clone();
    for (String name : Stream.concat(key.stream(), lists.stream()).toList()) {
      StructField field = field(found, name);
      DataType own = key.contains(name) ? typeOf(name) : Types.nest(typeOf(name), 1);
      boolean isGuess =
          TypedColumn.find(partitions, name).isPresent()
              || (areAllGuesses
                  && !encoded.contains(name)
                  && (!isBlank(events, name) || isBlank(found, name)));
      if (isGuess && !own.sameType(field.dataType())) {
        fields[found.schema().fieldIndex(field.name())] =
            DataTypes.createStructField(
                field.name(), EarlierTypes.settle(field.dataType(), own), true);
      }
    }
    return new StructType(fields);
  }

  private Dataset<Row> explode(List<Column> extra, boolean outer) {
    List<Column> kept = new ArrayList<>(extra);
    key.forEach(name -> kept.add(earlier(name).as(name)));
    Column first = earlier(lists.get(0));
    Column zipped =
        arrays_zip(
            IntStream.range(0, lists.size())
                .mapToObj(i -> earlier(lists.get(i)).as("_" + i))
                .toArray(Column[]::new));
    for (String other : lists.subList(1, lists.size())) {
      Column failure =
          CHECKS.failure(
              "a row has %s entries in '%s' but %s in '%s'; the lists of an earlier output must line up",
              sizeOf(first), lists.get(0), sizeOf(earlier(other)), other);
      zipped = when(sizeOf(first).notEqual(sizeOf(earlier(other))), failure).otherwise(zipped);
    }
    kept.add(
        (outer ? posexplode_outer(zipped) : posexplode(zipped)).as(new String[] {POSITION, ENTRY}));
    Dataset<Row> entries = sequences.select(kept.toArray(Column[]::new));
    StructType entry = (StructType) entries.schema().apply(ENTRY).dataType();
    for (int i = 0; i < lists.size(); i++) {
      String name = lists.get(i);
      entries =
          entries.withColumn(
              encoded.contains(name) ? idColumn(name) : name,
              col(ENTRY).getField(entry.fieldNames()[i]));
    }
    return entries.drop(ENTRY);
  }

  private DataType typeOf(String name) {
    return events.schema().apply(name).dataType();
  }

  private Column earlier(String name) {
    return col(TypedColumn.quote(field(sequences, name).name()));
  }

  private static Column sizeOf(Column list) {
    return greatest(size(list), lit(0));
  }

  private static WrongCallException refusal(String reason) {
    return new WrongCallException("--previous: " + reason);
  }
}
