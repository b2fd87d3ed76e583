package io.sparkragged.internal.job;

import io.sparkragged.Vocabulary;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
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

  record Use(String column, String path) {}

  @Option(
      names = FIT,
      paramLabel = "COLUMN=FILE",
      order = 22,
      converter = Parser.class,
      description =
          "Number a column's values, save the numbering, and encode the column before --with.")
  List<Use> fitted = new ArrayList<>();

  @Option(
      names = "--vocabulary-min-count",
      paramLabel = "N",
      order = 23,
      description = "Fit only values that occur at least N times. Default: 1.")
  @Nullable Long minCount;

  @Option(
      names = "--vocabulary-max-size",
      paramLabel = "N",
      order = 24,
      description = "Fit at most N ids, of which two are reserved. Default: no limit.")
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

  /**
   * Fits and loads the vocabularies.
   *
   * @param outputs the folders that the job replaces, by their options
   * @param provisional whether the input still holds bad rows, so that a saved fit may differ
   */
  Encoding prepare(Dataset<Row> input, Map<String, String> outputs, boolean provisional)
      throws IOException {
    SparkSession spark = input.sparkSession();
    Configuration hadoop = spark.sessionState().newHadoopConf();
    checkCall(input.schema(), hadoop, outputs);
    Map<Path, Vocabulary> unsaved = new LinkedHashMap<>();
    Map<String, Vocabulary> columns = new LinkedHashMap<>();
    for (Use use : fitted) {
      String column = ColumnNames.require(FIT, use.column(), input.schema());
      Vocabulary vocabulary = fit(input, column);
      Path file = RealPaths.of(hadoop, new Path(use.path()));
      // Other ids under the same name would silently break whatever was trained on the old ones.
      if (!provisional && (file.getFileSystem(hadoop).exists(file) || unsaved.containsKey(file))) {
        if (!vocabulary.equals(unsaved.containsKey(file) ? unsaved.get(file) : load(spark, use))) {
          throw new WrongCallException(
              "%s: %s holds another vocabulary; use that with %s, or name a new file"
                  .formatted(FIT, use.path(), LOAD));
        }
      } else {
        unsaved.put(file, vocabulary);
      }
      columns.put(column, vocabulary);
    }
    for (Use use : loaded) {
      String column = ColumnNames.require(LOAD, use.column(), input.schema());
      Vocabulary justFitted = unsaved.get(RealPaths.of(hadoop, new Path(use.path())));
      columns.put(column, justFitted != null ? justFitted : load(spark, use));
    }
    return new Encoding(columns, unsaved);
  }

  private void checkCall(StructType schema, Configuration hadoop, Map<String, String> outputs)
      throws IOException {
    if (fitted.isEmpty() && (minCount != null || maxSize != null)) {
      throw new WrongCallException("--vocabulary-min-count and --vocabulary-max-size need " + FIT);
    }
    Set<String> columns = new HashSet<>();
    for (Use use : Stream.concat(fitted.stream(), loaded.stream()).toList()) {
      String option = fitted.contains(use) ? FIT : LOAD;
      String column = ColumnNames.require(option, use.column(), schema);
      if (!columns.add(column)) {
        throw new WrongCallException("The column '" + column + "' is given two vocabularies");
      }
      for (Map.Entry<String, String> output : outputs.entrySet()) {
        if (RealPaths.isWithin(
            RealPaths.of(hadoop, new Path(use.path())),
            RealPaths.of(hadoop, new Path(output.getValue())))) {
          throw new WrongCallException(
              "%s: %s lies in %s, which is replaced as a whole; keep it elsewhere"
                  .formatted(option, use.path(), output.getKey()));
        }
      }
    }
  }

  private Vocabulary fit(Dataset<Row> rows, String column) {
    try {
      return Vocabulary.fit(
          rows,
          column,
          Objects.requireNonNullElse(minCount, 1L),
          Objects.requireNonNullElse(maxSize, Integer.MAX_VALUE));
    } catch (IllegalArgumentException refusal) {
      throw new WrongCallException(FIT, refusal);
    }
  }

  private static Vocabulary load(SparkSession spark, Use use) throws IOException {
    try {
      return Vocabulary.load(spark, use.path());
    } catch (FileNotFoundException missing) {
      throw new WrongCallException("The vocabulary of '" + use.column() + "'", missing);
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
