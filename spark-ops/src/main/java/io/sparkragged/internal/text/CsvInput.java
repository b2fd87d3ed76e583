package io.sparkragged.internal.text;

import static org.apache.spark.sql.functions.col;

import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Reads CSV and TSV: sniffs each file, surveys every row, and then has Spark read them. */
public final class CsvInput {
  private final TextSource source;
  private final Map<CsvLayout, Map<TextFile, CsvSurvey>> groups = new LinkedHashMap<>();
  private final Map<String, ColumnSurvey> surveys = new LinkedHashMap<>();
  private boolean skipsFiles;

  private CsvInput(TextSource source) {
    this.source = source;
  }

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source, String defaultSeparator) throws IOException {
    TextOptions options = source.options();
    if (options.get("unescapedQuoteHandling").isPresent()
        || !options.get("lineSep").orElse("\n").matches("[\r\n]+")) {
      // These change what a record is, in ways that only Spark knows.
      DataFrameReader reader =
          source
              .spark()
              .read()
              .option("header", true)
              .option("mode", "FAILFAST")
              .option("delimiter", defaultSeparator)
              .options(options.all());
      source.schema().ifPresent(reader::schema);
      return reader.csv(source.pattern());
    }
    CsvInput input = new CsvInput(source);
    CsvSniffer sniffer = new CsvSniffer(options, defaultSeparator, source.schema().isPresent());
    CsvSurveys.of(source, sniffer).forEach(input::add);
    if (input.groups.isEmpty()) {
      return source
          .spark()
          .createDataFrame(List.<Row>of(), source.schema().orElse(new StructType()));
    }
    return input.rows();
  }

  private void add(TextFile file, CsvSurvey survey) {
    CsvLayout layout = survey.layout;
    if (layout.names().isEmpty()) {
      skipsFiles = true;
      return;
    }
    if (!groups.containsKey(layout)) {
      source.remarkOnEncoding(file, layout.encoding());
      if (layout.titled()) {
        source
            .remarks()
            .accept(
                "Skipped what stands above the header of %s; --read-option skipLines=N says how many lines to skip."
                    .formatted(file));
      }
      requireSameColumns(file, layout);
    }
    groups.computeIfAbsent(layout, key -> new LinkedHashMap<>()).put(file, survey);
    for (int i = 0; i < layout.names().size(); i++) {
      surveys
          .computeIfAbsent(layout.names().get(i), name -> new ColumnSurvey())
          .addAll(survey.columns.get(i));
    }
  }

  private void requireSameColumns(TextFile file, CsvLayout layout) {
    groups.forEach(
        (other, files) -> {
          if (!givenNames(other).equals(givenNames(layout))) {
            throw new TextException(
                "%s has the columns %s, but %s has %s; pick files of one kind with a glob"
                    .formatted(
                        file, layout.names(), files.keySet().iterator().next(), other.names()));
          }
        });
  }

  private static Set<String> givenNames(CsvLayout layout) {
    return layout.names().stream()
        .filter(name -> !isNameless(layout, name))
        .collect(Collectors.toSet());
  }

  private static boolean isNameless(CsvLayout layout, String name) {
    return layout.hasHeader() && name.equals(CsvLayout.defaultName(layout.names().indexOf(name)));
  }

  private Dataset<Row> rows() {
    List<String> all = List.copyOf(surveys.keySet());
    Dataset<Row> cells =
        groups.values().stream()
            .map(
                files ->
                    CsvCells.read(source, paths(files.keySet()), List.copyOf(files.values()), all))
            .reduce((first, second) -> first.unionByName(second, true))
            .orElseThrow();
    boolean continental =
        groups.keySet().stream().anyMatch(layout -> layout.dialect().separator().equals(";"));
    ColumnTypes types = new ColumnTypes(source, surveys.values(), continental);
    List<String> partitions = Arrays.stream(source.lines().columns()).skip(1).toList();
    List<String> header = all.stream().filter(name -> !isPadding(name)).toList();
    Map<String, CellReader> readers = new LinkedHashMap<>();
    if (source.schema().isPresent()) {
      Headers.match(source.schema().get(), header, partitions)
          .forEach(
              (name, field) ->
                  readers.put(name, types.declared(field.name(), field.dataType(), survey(name))));
    } else {
      header.stream()
          .filter(name -> Headers.find(name, partitions).isEmpty())
          .forEach(name -> readers.put(name, types.inferred(name, survey(name))));
    }
    List<Column> columns = new ArrayList<>();
    for (Map.Entry<String, CellReader> entry : readers.entrySet()) {
      Column text = col(CsvCells.cell(all.indexOf(entry.getKey())));
      CellReader reader = entry.getValue();
      cells = source.options().dropsMalformed() ? cells.where(reader.fits(text)) : cells;
      columns.add(reader.read(text).as(reader.name()));
    }
    partitions.stream().map(this::partition).forEach(columns::add);
    return cells.select(columns.toArray(Column[]::new));
  }

  private List<String> paths(Set<TextFile> files) {
    return groups.size() == 1 && !skipsFiles
        ? List.of(source.pattern())
        : files.stream().map(TextFile::pattern).toList();
  }

  /** A separator at the end of each line makes a column with neither a name nor a value. */
  private boolean isPadding(String name) {
    return survey(name).isBlank()
        && groups.keySet().stream().anyMatch(layout -> isNameless(layout, name));
  }

  private ColumnSurvey survey(String name) {
    return Objects.requireNonNull(surveys.get(name));
  }

  private Column partition(String name) {
    Column column = col(TypedColumn.quote(name));
    return source.schema().stream()
        .flatMap(schema -> Arrays.stream(schema.fields()))
        .filter(field -> field.name().equalsIgnoreCase(name))
        .map(field -> column.cast(field.dataType()).as(field.name()))
        .findFirst()
        .orElse(column);
  }
}
