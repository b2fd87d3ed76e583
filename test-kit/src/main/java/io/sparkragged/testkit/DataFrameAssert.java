package io.sparkragged.testkit;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.opentest4j.AssertionFailedError;

/**
 * Compares DataFrames down to the last element of their arrays, structs and maps.
 *
 * <pre>{@code
 * assertThatDataFrame(actual).within(1e-6).inAnyOrder().isEqualTo(expected);
 * }</pre>
 *
 * <p>NULL equals NULL, NaN equals NaN, binary values are compared by content, and the order of a
 * map's entries does not count. A failure names the first differing row, counted from 0, with its
 * column and the position inside it.
 *
 * <p>Each option returns a new object, and nothing is checked until {@link #isEqualTo} or {@link
 * #hasRows} collects the rows to the driver.
 */
public final class DataFrameAssert {
  private final Dataset<Row> actual;
  private final Comparison comparison;
  private final boolean ordered;
  private final boolean checksNames;
  private final String prefix;

  private DataFrameAssert(
      Dataset<Row> actual,
      Comparison comparison,
      boolean ordered,
      boolean checksNames,
      String prefix) {
    this.actual = actual;
    this.comparison = comparison;
    this.ordered = ordered;
    this.checksNames = checksNames;
    this.prefix = prefix;
  }

  /** Starts an assertion that wants the rows in order, and numbers exact: -0.0 is not 0.0. */
  public static DataFrameAssert assertThatDataFrame(Dataset<Row> actual) {
    return new DataFrameAssert(actual, Comparison.EXACT, true, true, "");
  }

  /** Lets each float and double, but for a map's keys, be off by at most {@code absolute}. */
  public DataFrameAssert within(double absolute) {
    return within(absolute, 0);
  }

  /**
   * Lets each float and double, but for a map's keys, be off by at most {@code absolute + relative
   * * |expected|}. NaN and the infinities still match only themselves.
   *
   * @throws IllegalArgumentException unless both are finite and at least 0
   */
  public DataFrameAssert within(double absolute, double relative) {
    Comparison tolerant = Comparison.within(absolute, relative);
    return new DataFrameAssert(actual, tolerant, ordered, checksNames, prefix);
  }

  /** Lets the rows come in any order. A row that is expected twice must still be there twice. */
  public DataFrameAssert inAnyOrder() {
    return new DataFrameAssert(actual, comparison, false, checksNames, prefix);
  }

  /** Lets the columns have other names. Those of a struct's fields still count. */
  public DataFrameAssert ignoringColumnNames() {
    return new DataFrameAssert(actual, comparison, ordered, false, prefix);
  }

  /** Starts a failure's message with this text. */
  public DataFrameAssert describedAs(String description) {
    return new DataFrameAssert(actual, comparison, ordered, checksNames, description + ": ");
  }

  /** Checks the columns' names and types, but not their nullability, and then the rows. */
  public void isEqualTo(Dataset<Row> expected) {
    List<String> wanted = columns(expected);
    List<String> found = columns(actual);
    for (int i = 0; i < Math.max(wanted.size(), found.size()); i++) {
      String one = i < wanted.size() ? wanted.get(i) : "no column";
      String other = i < found.size() ? found.get(i) : "no column";
      if (!one.equals(other)) {
        throw failure("column %d: expected %s but was %s".formatted(i, one, other));
      }
    }
    hasRows(expected.collectAsList());
  }

  /** Like {@link #hasRows(List)}. */
  public void hasRows(Row... expected) {
    hasRows(List.of(expected));
  }

  /**
   * Checks the rows alone. Their values have the classes that Spark collects, such as {@code Long}
   * for {@code bigint}, but an array may also be a Java list or array, and a map a Java map.
   */
  public void hasRows(List<Row> expected) {
    List<Object> wanted = expected.stream().map(Values::plain).toList();
    List<Object> found = actual.collectAsList().stream().map(Values::plain).toList();
    RowDifferences rows = new RowDifferences(comparison, actual.schema(), wanted, found);
    String difference = ordered ? rows.firstInOrder() : rows.firstInAnyOrder();
    if (difference != null) {
      throw failure(difference);
    }
  }

  private List<String> columns(Dataset<Row> rows) {
    return Arrays.stream(rows.schema().fields())
        .map(field -> (checksNames ? field.name() + " " : "") + field.dataType().catalogString())
        .toList();
  }

  private AssertionFailedError failure(String message) {
    return new AssertionFailedError(prefix + message);
  }
}
