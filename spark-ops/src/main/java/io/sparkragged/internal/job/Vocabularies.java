package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.Vocabulary;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.RaggedException;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that replace a column's values by their ids in a {@link Vocabulary}. */
final class Vocabularies {
  private static final String LOAD = "--vocabulary";
  private static final String FIT = "--fit-vocabulary";
  private static final String EXTEND = "--extend-vocabulary";

  private static final Checks CHECKS = new Checks("Vocabulary");

  record Use(String column, String path) {}

  record Extension(Use old, Use next) {}

  @Option(
      names = FIT,
      paramLabel = "COLUMN=FILE",
      order = 22,
      converter = Parser.class,
      description =
          "Number a column's values, save the numbering, and encode the column before --with.")
  List<Use> fitted = new ArrayList<>();

  @Option(
      names = EXTEND,
      paramLabel = "COLUMN=OLD,NEW",
      order = 26,
      converter = ExtensionParser.class,
      description =
          "Add a column's new values to a saved vocabulary, save that as a new file, and encode the column before --with.")
  List<Extension> extended = new ArrayList<>();

  @Option(
      names = "--vocabulary-min-count",
      paramLabel = "N",
      order = 23,
      description = "Give new ids only to values that occur at least N times. Default: 1.")
  @Nullable Long minCount;

  @Option(
      names = "--vocabulary-max-size",
      paramLabel = "N",
      order = 24,
      description = "Fit or extend to at most N ids, of which two are reserved. Default: no limit.")
  @Nullable Integer maxSize;

  @Option(
      names = LOAD,
      paramLabel = "COLUMN=FILE",
      order = 25,
      converter = Parser.class,
      description = "Encode a column with a saved vocabulary before --with.")
  List<Use> loaded = new ArrayList<>();

  /** Each column's vocabulary, and those that have no file yet. */
  record Encoding(Map<String, Vocabulary> columns, Map<Path, Vocabulary> unsaved) {
    Dataset<Row> apply(Dataset<Row> input) {
      Dataset<Row> rows = input;
      for (Map.Entry<String, Vocabulary> column : columns.entrySet()) {
        TypedColumn values = CHECKS.column(rows, column.getKey());
        if (FaultColumns.has(rows, FaultColumns.FAULT)
            && ArgumentConversion.givesIntegers(values.type())) {
          // A bad row may hold a number that has no id.
          rows =
              rows.withColumn(
                  values.name(), when(col(FaultColumns.FAULT).isNull(), values.column()));
        }
        try {
          rows = column.getValue().encode(rows, column.getKey(), column.getKey());
        } catch (IllegalArgumentException wrongType) {
          throw new WrongCallException(LOAD, wrongType);
        }
      }
      return rows;
    }

    void save(SparkSession spark) throws IOException {
      for (Map.Entry<Path, Vocabulary> entry : unsaved.entrySet()) {
        entry.getValue().save(spark, entry.getKey().toString());
      }
    }
  }

  /** The columns that get a vocabulary, as the user typed them. */
  Stream<String> columns() {
    return Stream.concat(fitted.stream().map(Use::column), savedColumns());
  }

  /** Those of them whose vocabulary comes from a file, extended or not. */
  Stream<String> savedColumns() {
    return Stream.concat(loaded.stream(), extended.stream().map(Extension::old)).map(Use::column);
  }

  /** Tells whether a vocabulary depends on the job's input. */
  boolean countInput() {
    return !fitted.isEmpty() || !extended.isEmpty();
  }

  /** Tells whether a row can hold a value that no vocabulary takes. */
  boolean mayRefuse(Dataset<Row> rows) {
    return !convertedColumns(rows).isEmpty();
  }

  /** Returns the marked rows with a fault for each that has such a value. */
  Dataset<Row> withFaults(Dataset<Row> marked) {
    String check = FaultColumns.named("check");
    Dataset<Row> rows = marked;
    for (TypedColumn column : convertedColumns(marked)) {
      Column integers = CHECKS.asIntegers(rows, column).column();
      rows = FaultColumns.attempt(rows, Map.of(check, integers)).drop(check);
    }
    return rows;
  }

  private List<TypedColumn> convertedColumns(Dataset<Row> rows) {
    return Stream.of(fitted, extended.stream().map(Extension::next).toList(), loaded)
        .flatMap(List::stream)
        .flatMap(use -> ColumnNames.find(use.column(), rows.schema()).stream())
        .map(name -> CHECKS.column(rows, name))
        .filter(column -> ArgumentConversion.givesIntegers(column.type()))
        .toList();
  }

  /**
   * Fits, extends and loads the vocabularies, in that order.
   *
   * @param outputs the folders that the job replaces, by their options
   * @param provisional whether the input still holds bad rows, so that a saved fit may differ
   */
  Encoding prepare(Dataset<Row> input, Map<String, String> outputs, boolean provisional)
      throws IOException {
    SparkSession spark = input.sparkSession();
    Configuration hadoop = spark.sessionState().newHadoopConf();
    checkCall(input.schema(), hadoop, outputs);
    Store store = new Store(spark, hadoop, provisional, new LinkedHashMap<>());
    Map<String, Vocabulary> columns = new LinkedHashMap<>();
    long least = Objects.requireNonNullElse(minCount, 1L);
    int most = Objects.requireNonNullElse(maxSize, Integer.MAX_VALUE);
    for (Use use : fitted) {
      String column = ColumnNames.require(FIT, use.column(), input.schema());
      Vocabulary vocabulary = count(FIT, () -> Vocabulary.fit(input, column, least, most));
      store.put(FIT, use, vocabulary, vocabulary::equals);
      columns.put(column, vocabulary);
    }
    for (Extension extension : extended) {
      String column = ColumnNames.require(EXTEND, extension.old().column(), input.schema());
      Vocabulary old = store.get(extension.old());
      Vocabulary vocabulary = count(EXTEND, () -> old.extend(input, column, least, most));
      // An input without new values changes only the counts, which the file must not lose.
      store.put(
          EXTEND,
          extension.next(),
          vocabulary,
          saved -> saved.equals(vocabulary) && saved.counts().equals(vocabulary.counts()));
      columns.put(column, vocabulary);
    }
    for (Use use : loaded) {
      columns.put(ColumnNames.require(LOAD, use.column(), input.schema()), store.get(use));
    }
    return new Encoding(columns, store.unsaved());
  }

  private void checkCall(StructType schema, Configuration hadoop, Map<String, String> outputs)
      throws IOException {
    if (!countInput() && (minCount != null || maxSize != null)) {
      throw new WrongCallException(
          "--vocabulary-min-count and --vocabulary-max-size need " + FIT + " or " + EXTEND);
    }
    Map<String, List<Use>> options = new LinkedHashMap<>();
    options.put(FIT, fitted);
    options.put(EXTEND, extended.stream().map(Extension::next).toList());
    options.put(LOAD, loaded);
    Set<String> columns = new HashSet<>();
    for (Map.Entry<String, List<Use>> option : options.entrySet()) {
      for (Use use : option.getValue()) {
        String column = ColumnNames.require(option.getKey(), use.column(), schema);
        if (!columns.add(column)) {
          throw new WrongCallException("The column '" + column + "' is given two vocabularies");
        }
        requireOutside(option.getKey(), use, hadoop, outputs);
      }
    }
    for (Extension extension : extended) {
      requireOutside(EXTEND, extension.old(), hadoop, outputs);
      if (fileOf(extension.old(), hadoop).equals(fileOf(extension.next(), hadoop))) {
        throw new WrongCallException(
            "%s: %s is never replaced; name a new file for the extended vocabulary"
                .formatted(EXTEND, extension.old().path()));
      }
    }
  }

  private static void requireOutside(
      String option, Use use, Configuration hadoop, Map<String, String> outputs)
      throws IOException {
    for (Map.Entry<String, String> output : outputs.entrySet()) {
      if (RealPaths.isWithin(
          fileOf(use, hadoop), RealPaths.of(hadoop, new Path(output.getValue())))) {
        throw new WrongCallException(
            "%s: %s lies in %s, which is replaced as a whole; keep it elsewhere"
                .formatted(option, use.path(), output.getKey()));
      }
    }
  }

  private static Path fileOf(Use use, Configuration hadoop) throws IOException {
    return RealPaths.of(hadoop, new Path(use.path()));
  }

  private static Vocabulary count(String option, Supplier<Vocabulary> counting) {
    try {
      return counting.get();
    } catch (RaggedException | FileException badData) {
      throw badData;
    } catch (IllegalArgumentException refusal) {
      throw new WrongCallException(option, refusal);
    }
  }

  /** The vocabularies' files, with those that this job is going to save. */
  private record Store(
      SparkSession spark,
      Configuration hadoop,
      boolean provisional,
      Map<Path, Vocabulary> unsaved) {

    Vocabulary get(Use use) throws IOException {
      Vocabulary justMade = unsaved.get(fileOf(use, hadoop));
      try {
        return justMade != null ? justMade : Vocabulary.load(spark, use.path());
      } catch (FileNotFoundException missing) {
        throw new WrongCallException("The vocabulary of '" + use.column() + "'", missing);
      }
    }

    /** Other ids under the same name would silently break whatever was trained on the old ones. */
    void put(String option, Use use, Vocabulary vocabulary, Predicate<Vocabulary> isSame)
        throws IOException {
      Path file = fileOf(use, hadoop);
      if (provisional || !(file.getFileSystem(hadoop).exists(file) || unsaved.containsKey(file))) {
        unsaved.put(file, vocabulary);
      } else if (!isSame.test(get(use))) {
        throw new WrongCallException(
            "%s: %s holds another vocabulary; use that with %s, or name a new file"
                .formatted(option, use.path(), LOAD));
      }
    }
  }

  static final class ExtensionParser implements ITypeConverter<Extension> {
    private static final Pattern FILES = Pattern.compile("([^,]+),([^,]+)");

    @Override
    public Extension convert(String text) {
      Matcher definition = NewColumns.DEFINITION.matcher(text);
      Matcher files = FILES.matcher(definition.matches() ? definition.group(2) : "");
      if (!files.matches()) {
        throw new TypeConversionException(
            "it takes COLUMN=OLD,NEW, with no comma in a file's path, not '" + text + "'");
      }
      String column = definition.group(1);
      return new Extension(new Use(column, files.group(1)), new Use(column, files.group(2)));
    }
  }

  static final class Parser implements ITypeConverter<Use> {
    @Override
    public Use convert(String text) {
      Matcher matcher = NewColumns.DEFINITION.matcher(text);
      if (!matcher.matches()) {
        throw new TypeConversionException("it takes COLUMN=FILE, not '" + text + "'");
      }
      return new Use(matcher.group(1), matcher.group(2));
    }
  }
}
