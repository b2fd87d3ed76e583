package io.sparkragged.formats.internal.badrows;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.input_file_name;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.min;

import io.sparkragged.bridge.internal.Attempt;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * The columns that travel beside a table's own while its bad rows are being found. Their names hold
 * a random part, so that no input can have them.
 */
public final class FaultColumns {
  private static final String PREFIX = "_ragged_" + UUID.randomUUID().toString().substring(24);

  /** Why the row is bad, or NULL. */
  public static final String FAULT = named("fault");

  /** The URI of the row's file, or the empty string. */
  public static final String FILE = named("file");

  /** The row's text or bytes in that file, if it could not be parsed. */
  public static final String RECORD = named("record");

  /** What tells a row from the others, where faults are found apart from the rows. */
  public static final String IDENTITY = named("identity");

  private FaultColumns() {}

  public static String named(String role) {
    return PREFIX + "_" + role;
  }

  public static boolean includes(String column) {
    return column.startsWith(PREFIX);
  }

  public static Column nullString() {
    return lit(null).cast(DataTypes.StringType);
  }

  /** Adds {@link #FAULT} to rows that have none. */
  public static Dataset<Row> withFault(Dataset<Row> rows) {
    return has(rows, FAULT) ? rows : rows.withColumn(FAULT, nullString());
  }

  public static boolean has(Dataset<Row> rows, String column) {
    return List.of(rows.columns()).contains(column);
  }

  /** The row's file. Without {@link #FILE}, the rows must come straight from the scan. */
  public static Column file(Dataset<Row> rows) {
    return has(rows, FILE) ? col(FILE) : input_file_name();
  }

  /** Keeps the values of columns that are about to be replaced, for {@link #asRead}. */
  public static Dataset<Row> withCopies(Dataset<Row> rows, Collection<String> columns) {
    Map<String, Column> copies = new LinkedHashMap<>();
    columns.stream()
        .filter(name -> has(rows, name))
        .forEach(name -> copies.put(copyOf(name), col(quoteIdentifier(name))));
    return withColumns(rows, copies);
  }

  /** An input's column with the value that it had before anything replaced it. */
  public static Column asRead(Dataset<Row> rows, String column) {
    return col(quoteIdentifier(has(rows, copyOf(column)) ? copyOf(column) : column));
  }

  private static String copyOf(String column) {
    return named("copy_" + column);
  }

  /** The rows that have no fault, with only their own columns. */
  public static Dataset<Row> goodRows(Dataset<Row> marked) {
    return dropFrom(withFault(marked).where(col(FAULT).isNull()));
  }

  /** The rows with only their own columns. */
  public static Dataset<Row> dropFrom(Dataset<Row> marked) {
    return marked.drop(
        Arrays.stream(marked.columns()).filter(FaultColumns::includes).toArray(String[]::new));
  }

  /**
   * Adds or replaces columns that do not depend on each other. A value that fails is NULL, and the
   * first failure is the row's fault. A row that has one already is not evaluated.
   */
  public static Dataset<Row> attempt(Dataset<Row> marked, Map<String, Column> values) {
    Map<String, Column> attempts = new LinkedHashMap<>();
    Map<String, Column> results = new LinkedHashMap<>();
    List<Column> faults = new ArrayList<>();
    values.forEach(
        (name, value) -> {
          String attempt = named("attempt" + attempts.size());
          attempts.put(attempt, Attempts.of(col(FAULT), value));
          results.put(name, col(attempt).getField(Attempt.VALUE));
          faults.add(col(attempt).getField(Attempt.FAULT));
        });
    faults.add(col(FAULT));
    results.put(FAULT, coalesce(faults.toArray(Column[]::new)));
    return withColumns(withColumns(marked, attempts), results)
        .drop(attempts.keySet().toArray(String[]::new));
  }

  /** Gives each row that has no fault yet one of those that {@code faults} has for its identity. */
  public static Dataset<Row> joinFaults(Dataset<Row> marked, Dataset<Row> faults) {
    String faulty = named("faulty");
    String found = named("found");
    Dataset<Row> one =
        faults
            .where(col(FAULT).isNotNull())
            .groupBy(col(IDENTITY).as(faulty))
            .agg(min(FAULT).as(found));
    return marked
        .withColumn(FILE, file(marked))
        .join(one, col(IDENTITY).equalTo(col(faulty)), "left")
        .withColumn(FAULT, coalesce(col(FAULT), col(found)))
        .drop(faulty, found);
  }

  /** Spark's own method adds new columns in no particular order. */
  private static Dataset<Row> withColumns(Dataset<Row> rows, Map<String, Column> changes) {
    Map<String, Column> all = new LinkedHashMap<>();
    Arrays.stream(rows.columns()).forEach(name -> all.put(name, col(quoteIdentifier(name))));
    all.putAll(changes);
    return rows.select(
        all.entrySet().stream()
            .map(column -> column.getValue().as(column.getKey()))
            .toArray(Column[]::new));
  }
}
