package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.col;

import io.sparkragged.bridge.internal.Tasks;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Types the top-level strings of JSON that are dates, so that they sort by time and not as text.
 */
final class JsonDates {
  private static final int SAMPLE_ROWS = 1000;

  private JsonDates() {}

  /**
   * Takes a function that has Spark read the input, with a schema or with the one that it finds.
   */
  static Dataset<Row> typed(TextSource source, Function<Optional<StructType>, Dataset<Row>> read) {
    Spellings spellings = Spellings.of(source.options());
    ColumnTypes types = new ColumnTypes(source, spellings.withoutNullWords(), List.of(), false);
    if (source.schema().isEmpty()) {
      Dataset<Row> rows = read.apply(Optional.empty());
      boolean infers = source.options().flag("inferSchema").orElse(true);
      List<String> strings =
          names(FaultColumns.dropFrom(rows).schema(), type -> infers && type instanceof StringType);
      Map<String, ColumnSurvey> dates = new LinkedHashMap<>();
      dates(rows, strings, spellings)
          .forEach(
              (name, survey) ->
                  survey
                      .nullWord()
                      .ifPresentOrElse(
                          word -> source.remarkOnText(name, word), () -> dates.put(name, survey)));
      return convert(source, rows, dates, types::inferred);
    }
    StructType schema = source.schema().get();
    List<String> declared = names(schema, ColumnTypes::isMoment);
    Map<String, ColumnSurvey> dates =
        dates(read.apply(asText(schema, declared)), declared, spellings);
    // The others stay with Spark, which also takes seconds since 1970.
    return convert(
        source,
        read.apply(asText(schema, dates.keySet())),
        dates,
        (name, survey) -> types.declared(name, schema.apply(name).dataType(), survey));
  }

  /** Passes over the whole input only for the columns that a sample does not rule out. */
  private static Map<String, ColumnSurvey> dates(
      Dataset<Row> rows, List<String> names, Spellings spellings) {
    if (names.isEmpty()) {
      return Map.of();
    }
    List<Row> sample = select(rows, names).takeAsList(SAMPLE_ROWS);
    Map<String, ColumnSurvey> surveys =
        byName(names, survey(sample.iterator(), names.size(), spellings));
    surveys
        .values()
        .removeIf(survey -> survey.scalars.count() > 0 && !survey.scalars.isMostlyDates());
    if (sample.size() == SAMPLE_ROWS && !surveys.isEmpty()) {
      List<String> likely = List.copyOf(surveys.keySet());
      int width = likely.size();
      JavaRDD<ColumnSurvey[]> parts =
          select(rows, likely)
              .javaRDD()
              .mapPartitions(
                  part -> Collections.singleton(survey(part, width, spellings)).iterator());
      ColumnSurvey[] all = survey(Collections.emptyIterator(), width, spellings);
      for (ColumnSurvey[] part : Tasks.collect(parts, part -> part, ColumnSurvey[].class)) {
        IntStream.range(0, width).forEach(i -> all[i].addAll(part[i]));
      }
      surveys = byName(likely, all);
    }
    surveys.values().removeIf(survey -> !survey.scalars.isMostlyDates() || survey.depth() > 0);
    return surveys;
  }

  private static ColumnSurvey[] survey(Iterator<Row> rows, int width, Spellings spellings) {
    ColumnSurvey[] surveys =
        Stream.generate(ColumnSurvey::new).limit(width).toArray(ColumnSurvey[]::new);
    rows.forEachRemaining(
        row -> {
          for (int i = 0; i < width; i++) {
            surveys[i].add(row.isNullAt(i) ? "" : row.getString(i), spellings);
          }
        });
    return surveys;
  }

  private static Map<String, ColumnSurvey> byName(List<String> names, ColumnSurvey[] surveys) {
    Map<String, ColumnSurvey> named = new LinkedHashMap<>();
    IntStream.range(0, surveys.length).forEach(i -> named.put(names.get(i), surveys[i]));
    return named;
  }

  private static Dataset<Row> convert(
      TextSource source,
      Dataset<Row> rows,
      Map<String, ColumnSurvey> dates,
      BiFunction<String, ColumnSurvey, CellReader> readers) {
    Map<String, Column> converted = new LinkedHashMap<>();
    dates.forEach(
        (name, survey) ->
            converted.put(name, readers.apply(name, survey).read(col(quoteIdentifier(name)))));
    if (converted.isEmpty()) {
      return rows;
    }
    return source.options().marksFaults()
        ? FaultColumns.attempt(rows, converted)
        : rows.withColumns(converted);
  }

  private static Dataset<Row> select(Dataset<Row> rows, List<String> names) {
    return rows.select(
        names.stream().map(name -> col(quoteIdentifier(name))).toArray(Column[]::new));
  }

  private static List<String> names(StructType schema, Predicate<DataType> wanted) {
    return Arrays.stream(schema.fields())
        .filter(field -> wanted.test(field.dataType()))
        .map(StructField::name)
        // Spark refuses a query of this column alone.
        .filter(name -> !name.equals("_corrupt_record"))
        .toList();
  }

  private static Optional<StructType> asText(StructType schema, Collection<String> names) {
    return Optional.of(
        new StructType(
            Arrays.stream(schema.fields())
                .map(
                    field ->
                        names.contains(field.name())
                            ? DataTypes.createStructField(field.name(), DataTypes.StringType, true)
                            : field)
                .toArray(StructField[]::new)));
  }
}
