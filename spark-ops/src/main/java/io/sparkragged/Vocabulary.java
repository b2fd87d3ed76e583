package io.sparkragged;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.bridge.internal.JobDescriptions;
import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.internal.vocabulary.Counting;
import io.sparkragged.internal.vocabulary.Terms;
import io.sparkragged.internal.vocabulary.ValueColumn;
import io.sparkragged.internal.vocabulary.VocabularyFile;
import io.sparkragged.internal.vocabulary.VocabularyJson;
import io.sparkragged.kernels.internal.table.ValueIds;
import io.sparkragged.kernels.internal.table.WeightedIds;
import io.sparkragged.udf.internal.function.Arguments;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.install.Installer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;

/**
 * Dense ids for the strings or integers of a column, to index an embedding table with.
 *
 * <p>The ids from 2 on, after {@link #PADDING_ID} and {@link #UNKNOWN_ID}, go to any reserved words
 * and then to the most frequent values. Instances are immutable and live on the driver, and each
 * executor gets one copy. A column of values may hold them alone or in arrays of any depth, and may
 * be a field such as {@code events.item}. A whole float, double or decimal counts as its integer.
 * Wrong arguments throw {@link IllegalArgumentException}, and bad data fails the query.
 */
public final class Vocabulary {
  /** The id that no value gets, to pad lists of ids with. */
  public static final int PADDING_ID = ValueIds.PADDING;

  /** The id of every value that is not in the vocabulary. */
  public static final int UNKNOWN_ID = ValueIds.UNKNOWN;

  private static final Checks CHECKS = new Checks("Vocabulary");
  private static final double USUAL_POWER = 0.75;

  private final Terms terms;

  /** A vocabulary can outlive a SparkContext, but a broadcast cannot. */
  private final Map<SparkContext, Shared<ValueIds>> broadcasts = new WeakHashMap<>();

  /** The weights for the last power that negatives were drawn with. */
  private final Map<SparkContext, Weights> weights = new WeakHashMap<>();

  private record Weights(double power, int drawable, Shared<WeightedIds> table) {}

  private Vocabulary(Terms terms) {
    this.terms = terms;
  }

  /** Gives an id to every value of a column. */
  public static Vocabulary fit(Dataset<Row> rows, String column) {
    return fit(rows, column, 1, Integer.MAX_VALUE);
  }

  /** As {@link #fit(Dataset, List, long, int, List)}, for one column and no reserved words. */
  public static Vocabulary fit(Dataset<Row> rows, String column, long minCount, int maxSize) {
    return fit(rows, List.of(column), minCount, maxSize, List.of());
  }

  /**
   * Counts the values of some columns together, but for NULL, and gives ids to the most frequent.
   * Among equally frequent ones the smaller comes first, so the result does not depend on the order
   * of the rows.
   *
   * @param minCount how often a value must occur
   * @param maxSize a bound on {@link #size}, which counts the reserved ids
   * @param reserved values of the columns' type, such as {@code "[MASK]"}, which get the ids from 2
   *     on whether they occur or not, and are never drawn as negatives
   * @throws IllegalArgumentException also if the values would take over a seventh of the heap
   */
  public static Vocabulary fit(
      Dataset<Row> rows, List<String> columns, long minCount, int maxSize, List<?> reserved) {
    Counting counting = Counting.of(CHECKS, rows, columns, minCount, maxSize);
    Terms words = Terms.of(CHECKS, reserved, true);
    ValueColumn first = counting.columns().get(0);
    if (!reserved.isEmpty() && !first.valueType(CHECKS).equals(words.type())) {
      throw CHECKS.refusal(
          "the reserved words %s have the type %s, but the column '%s' has the type %s; reserve values of its type"
              .formatted(
                  reserved,
                  words.type().catalogString(),
                  first.name(),
                  first.type().catalogString()));
    }
    return new Vocabulary(
        JobDescriptions.during(rows.sparkSession(), "Vocabulary.fit", () -> counting.addTo(words)));
  }

  /** Gives distinct strings, or distinct integers, the ids from 2 on. Their counts are 0. */
  public static Vocabulary fromValues(List<?> values) {
    return new Vocabulary(Terms.of(CHECKS, values, false));
  }

  /** Returns a vocabulary with an id for every new value of a column too. */
  public Vocabulary extend(Dataset<Row> rows, String column) {
    return extend(rows, column, 1, Integer.MAX_VALUE);
  }

  /** As {@link #extend(Dataset, List, long, int)}, for one column. */
  public Vocabulary extend(Dataset<Row> rows, String column, long minCount, int maxSize) {
    return extend(rows, List.of(column), minCount, maxSize);
  }

  /**
   * Returns a vocabulary in which every id of this one stands, and the new values of some columns
   * follow in the order of {@link #fit}. The old values' occurrences are added to their counts.
   *
   * @param minCount how often a new value must occur in these rows
   * @param maxSize a bound on the new {@link #size}, which must be no less than the old one
   */
  public Vocabulary extend(Dataset<Row> rows, List<String> columns, long minCount, int maxSize) {
    Counting counting = Counting.of(CHECKS, rows, columns, minCount, maxSize);
    return new Vocabulary(
        JobDescriptions.during(
            rows.sparkSession(), "Vocabulary.extend", () -> counting.addTo(terms)));
  }

  /**
   * Reads what {@link #save} wrote, from any Hadoop file system.
   *
   * @throws IOException also if the file is corrupt or has a newer format
   */
  public static Vocabulary load(SparkSession spark, String path) throws IOException {
    return new Vocabulary(new VocabularyFile(spark, new Path(path)).read());
  }

  /**
   * Reads the text of {@link #toJson} or of a saved file.
   *
   * @throws IOException if the text is corrupt or has a newer format
   */
  public static Vocabulary fromJson(String json) throws IOException {
    byte[] bytes = json.getBytes(UTF_8);
    return new Vocabulary(
        new VocabularyJson("The text", () -> new ByteArrayInputStream(bytes)).read());
  }

  /** Returns the text that {@link #save} writes. */
  public String toJson() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Uncheck.run(() -> VocabularyJson.print(terms, bytes));
    return bytes.toString(UTF_8);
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

  /**
   * Returns how often each of the {@link #values} was counted, by the fit and all extensions. They
   * start at 0 in {@link #fromValues} and in a file of version 1, which has none.
   */
  public List<Long> counts() {
    return terms.counts();
  }

  /** Returns the id of a string or an integer, or {@link #UNKNOWN_ID} if it has none. */
  public int idOf(Object value) {
    return terms.idOf(CHECKS, value);
  }

  /** Adds or replaces a column with the {@code bigint} id of each value. NULL stays NULL. */
  public Dataset<Row> encode(Dataset<Row> rows, String column, String outputColumn) {
    ValueColumn values = ValueColumn.find(CHECKS, rows, column);
    values.require(CHECKS, terms.type());
    BoundFunction encoder = encoder(values.type(), shared(rows.sparkSession()));
    return Installer.withColumn(rows, outputColumn, "Vocabulary.encode", encoder, values.column());
  }

  /**
   * Makes {@code name(values)} a temporary SQL function of the session, which does as {@link
   * #encode} does. It takes the place of any UDF of that name, but not of a built-in function.
   */
  public void register(SparkSession spark, String name) {
    if (!name.matches("[A-Za-z_]\\w*")) {
      throw CHECKS.refusal(
          "the name '" + name + "' must be letters, digits and underscores, with no digit first");
    }
    Shared<ValueIds> table = shared(spark);
    DataType type = terms.type();
    Installer.registerUdf(
        spark,
        new UnboundFunction(
            name,
            List.of(Parameter.column("values")),
            "Gives the id of each value in a " + this + ".",
            List.of(),
            arguments -> encoder(takeValues(arguments, type), table)));
  }

  /**
   * Adds or replaces a column with the {@code string} or {@code bigint} value of each id. The ids 0
   * and 1 give NULL, and an id outside {@code [0, size)} fails the query.
   */
  public Dataset<Row> decode(Dataset<Row> rows, String column, String outputColumn) {
    TypedColumn encoded = CHECKS.integers(rows, column);
    BoundFunction decoder =
        BoundFunction.withTable(
            Types.withLeaf(encoded.type(), terms.type()),
            shared(rows.sparkSession()),
            (table, inputs) -> table.decode(inputs.get(0), inputs.newBatch()));
    return Installer.withColumn(rows, outputColumn, "Vocabulary.decode", decoder, encoded.column());
  }

  /** Draws negatives with one column to exclude and a power of 0.75. */
  public Dataset<Row> sampleNegatives(
      Dataset<Row> rows, String excludeColumn, int count, String seedColumn, String outputColumn) {
    return sampleNegatives(
        rows, List.of(excludeColumn), count, seedColumn, outputColumn, USUAL_POWER);
  }

  /**
   * As {@link #sampleNegatives(Dataset, List, int, Column, String, double)}, by a column's name.
   */
  public Dataset<Row> sampleNegatives(
      Dataset<Row> rows,
      List<String> excludeColumns,
      int count,
      String seedColumn,
      String outputColumn,
      double power) {
    Column seed = CHECKS.column(rows, seedColumn).column();
    return sampleNegatives(rows, excludeColumns, count, seed, outputColumn, power);
  }

  /**
   * Adds or replaces a column of {@code struct<ids array<bigint>, probabilities array<double>>}:
   * {@code count} distinct ids, drawn one after another in proportion to a power of their {@link
   * #counts}, and each one's share of the weight of all ids. Padding, the unknown id and reserved
   * words have no weight. A row that leaves too few ids fails the query.
   *
   * @param excludeColumns ids not to draw, alone or in lists of any depth. NULL in the place of a
   *     whole column, or of the seed, gives NULL
   * @param seed an integer such as {@code xxhash64(user, epoch)}; equal seeds give equal draws
   * @param power 1 to draw by count, and 0 to draw evenly, also where a count is 0
   */
  public Dataset<Row> sampleNegatives(
      Dataset<Row> rows,
      List<String> excludeColumns,
      int count,
      Column seed,
      String outputColumn,
      double power) {
    CHECKS.requireFiniteAndNotNegative("power", power);
    if (count < 0) {
      throw CHECKS.refusal("count is " + count + " but must be at least 0");
    }
    DataType seedType = rows.select(seed).schema().fields()[0].dataType();
    if (!(seedType instanceof NumericType)) {
      throw CHECKS.refusal(
          "the seed must be an integer, but its type is " + seedType.catalogString());
    }
    List<Column> arguments = new ArrayList<>();
    // As an argument, the count keeps calls apart that differ in nothing else.
    arguments.add(lit(count));
    arguments.add(CHECKS.asIntegers(rows, new TypedColumn("seed", seedType, seed)).column());
    excludeColumns.forEach(name -> arguments.add(CHECKS.integers(rows, name).column()));
    Weights ids = weights(rows.sparkSession(), power);
    if (count > ids.drawable()) {
      boolean lacksCounts = ids.drawable() < values().size() - terms.reserved();
      throw CHECKS.refusal(
          "count is %s, but only %s ids can be drawn%s"
              .formatted(
                  count,
                  ids.drawable(),
                  lacksCounts
                      ? "; the others have no counts, so extend it on data or use a power of 0"
                      : ""));
    }
    BoundFunction sampler =
        BoundFunction.withTable(
            Types.struct(
                WeightedIds.FIELDS,
                Types.nest(DataTypes.LongType, 1),
                Types.nest(DataTypes.DoubleType, 1)),
            ids.table(),
            (table, inputs) ->
                table.sample(
                    inputs.get(1),
                    IntStream.range(2, inputs.count()).mapToObj(inputs::get).toList(),
                    count,
                    inputs.newBatch()));
    return Installer.withColumn(
        rows,
        outputColumn,
        "Vocabulary.sampleNegatives",
        sampler,
        arguments.toArray(Column[]::new));
  }

  /** Tells whether two vocabularies give every value the same id, whatever their counts. */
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

  private static BoundFunction encoder(DataType values, Shared<ValueIds> ids) {
    return BoundFunction.withTable(
        Types.withLeaf(values, DataTypes.LongType),
        ids,
        (table, inputs) -> table.encode(inputs.get(0), inputs.newBatch()));
  }

  private static DataType takeValues(Arguments arguments, DataType valueType) {
    DataType type = arguments.type("values");
    if (Types.isUntyped(type)) {
      return arguments.cast("values", Types.withLeaf(type, valueType));
    } else if (!Terms.typeOf(type).equals(Optional.of(valueType))) {
      String kind = valueType.equals(DataTypes.StringType) ? "strings" : "integers";
      throw arguments.wrongType("values", kind + ", alone or in arrays");
    }
    return arguments.wholeNumbers("values");
  }

  private synchronized Weights weights(SparkSession spark, double power) {
    Weights last = weights.get(spark.sparkContext());
    if (last == null || last.power() != power) {
      WeightedIds table = terms.weighted(power);
      last = new Weights(power, table.drawable(), new Shared<>(spark, table));
      weights.put(spark.sparkContext(), last);
    }
    return last;
  }

  private synchronized Shared<ValueIds> shared(SparkSession spark) {
    return broadcasts.computeIfAbsent(
        spark.sparkContext(), context -> new Shared<>(spark, terms.ids()));
  }
}
