package io.sparkragged;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.internal.vocabulary.Terms;
import io.sparkragged.internal.vocabulary.VocabularyFile;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.BoundFunction.TableKernel;
import io.sparkragged.udf.internal.install.Installer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Dense ids for the strings or integers of a column, to index an embedding table with.
 *
 * <p>The most frequent value has the id 2, after {@link #PADDING_ID} and {@link #UNKNOWN_ID}.
 * Instances are immutable and live on the driver, and each executor gets one copy. A column may
 * hold its values alone or in arrays of any depth. Wrong arguments throw {@link
 * IllegalArgumentException}, and bad data fails the query.
 */
public final class Vocabulary {
  /** The id that no value gets, to pad lists of ids with. */
  public static final int PADDING_ID = ValueIds.PADDING;

  /** The id of every value that is not in the vocabulary. */
  public static final int UNKNOWN_ID = ValueIds.UNKNOWN;

  private static final Checks CHECKS = new Checks("Vocabulary");

  private final Terms terms;

  /** A vocabulary can outlive a SparkContext, but a broadcast cannot. */
  private final Map<SparkContext, Shared<ValueIds>> broadcasts = new WeakHashMap<>();

  private Vocabulary(Terms terms) {
    this.terms = terms;
  }

  /** Gives an id to every value of a column. */
  public static Vocabulary fit(Dataset<Row> rows, String column) {
    return fit(rows, column, 1, Integer.MAX_VALUE);
  }

  /**
   * Counts the values of a column, but for NULL, and gives ids to the most frequent. Among equally
   * frequent ones the smaller comes first, so the result does not depend on the order of the rows.
   *
   * @param minCount how often a value must occur
   * @param maxSize a bound on {@link #size}, which counts the two reserved ids
   * @throws IllegalArgumentException also if the values would take over a seventh of the heap
   */
  public static Vocabulary fit(Dataset<Row> rows, String column, long minCount, int maxSize) {
    if (minCount < 1) {
      throw CHECKS.refusal("the minimum count is " + minCount + " but must be at least 1");
    }
    if (maxSize < ValueIds.FIRST) {
      throw CHECKS.refusal(
          "the maximum size is " + maxSize + " but must be at least 2, for the reserved ids");
    }
    return new Vocabulary(
        Terms.mostFrequent(
            CHECKS, rows, CHECKS.column(rows, column), minCount, maxSize - ValueIds.FIRST));
  }

  /**
   * Reads what {@link #save} wrote, from any Hadoop file system.
   *
   * @throws IOException also if the file is corrupt or has a newer format
   */
  public static Vocabulary load(SparkSession spark, String path) throws IOException {
    VocabularyFile file = new VocabularyFile(spark, new Path(path));
    try {
      return new Vocabulary(file.read());
    } catch (IllegalArgumentException repeated) {
      throw file.corrupt(String.valueOf(repeated.getMessage()));
    }
  }

  /** Writes one JSON file, to any Hadoop file system. An existing file is refused. */
  public void save(SparkSession spark, String path) throws IOException {
    save(spark, path, false);
  }

  /** Writes one JSON file, which may replace an existing one once it is complete. */
  public void save(SparkSession spark, String path, boolean overwrite) throws IOException {
    new VocabularyFile(spark, new Path(path)).write(terms, overwrite);
  }

  /** Returns the number of ids, the reserved ones included: the height of an embedding table. */
  public int size() {
    return terms.ids().size();
  }

  /** Returns the {@code String} or {@code Long} values in the order of their ids, from 2 on. */
  public List<Object> values() {
    return terms.values();
  }

  /** Adds or replaces a column with the {@code bigint} id of each value. NULL stays NULL. */
  public Dataset<Row> encode(Dataset<Row> rows, String column, String outputColumn) {
    TypedColumn values = CHECKS.column(rows, column);
    if (!Terms.typeOf(CHECKS, values).equals(terms.type())) {
      throw CHECKS.refusal(
          "its values have the type %s, but the column '%s' has the type %s; cast the column"
              .formatted(
                  terms.type().catalogString(), values.name(), values.type().catalogString()));
    }
    return translate(
        "encode",
        rows,
        values,
        outputColumn,
        DataTypes.LongType,
        (table, inputs) -> table.encode(inputs.get(0), inputs.newBatch()));
  }

  /**
   * Adds or replaces a column with the {@code string} or {@code bigint} value of each id. The
   * reserved ids give NULL, and an id outside {@code [0, size)} fails the query.
   */
  public Dataset<Row> decode(Dataset<Row> rows, String column, String outputColumn) {
    int depth = CHECKS.column(rows, column).depth();
    TypedColumn encoded = CHECKS.integers(rows, column, depth, depth);
    return translate(
        "decode",
        rows,
        encoded,
        outputColumn,
        terms.type(),
        (table, inputs) -> table.decode(inputs.get(0), inputs.newBatch()));
  }

  /** Tells whether two vocabularies give every value the same id. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Vocabulary that
        && terms.type().equals(that.terms.type())
        && values().equals(that.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return "Vocabulary(" + terms.type().catalogString() + ", size " + size() + ")";
  }

  private Dataset<Row> translate(
      String verb,
      Dataset<Row> rows,
      TypedColumn input,
      String outputColumn,
      DataType outputLeaf,
      TableKernel<ValueIds> kernel) {
    DataType type = Types.withLeaf(input.type(), outputLeaf);
    BoundFunction function = BoundFunction.withTable(type, shared(rows.sparkSession()), kernel);
    return Installer.withColumn(rows, outputColumn, "Vocabulary." + verb, function, input.column());
  }

  private synchronized Shared<ValueIds> shared(SparkSession spark) {
    return broadcasts.computeIfAbsent(
        spark.sparkContext(), context -> new Shared<>(spark, terms.ids()));
  }
}
