package io.sparkragged.internal.text;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads CSV and TSV: sniffs each file, surveys every row, and then has Spark read them. */
public final class CsvInput {
  private final TextSource source;
  private final List<String> partitions;
  private final CsvFiles files;

  /** Whether one scan can take the path as it was given, and Spark need not list each file. */
  private final boolean isUniform;

  private CsvInput(TextSource source, List<String> partitions, CsvFiles files, boolean skipsFiles) {
    this.source = source;
    this.partitions = partitions;
    this.files = files;
    isUniform = !skipsFiles && files.scans().size() == 1 && files.families().size() == 1;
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
    List<String> partitions = source.partitions();
    List<StructField> declared = Headers.declared(source.schema(), partitions);
    Map<TextFile, CsvSurvey> surveys =
        CsvSurveys.of(source, new CsvSniffer(options, defaultSeparator, declared));
    boolean skipsFiles = surveys.values().removeIf(survey -> survey.layout.names().isEmpty());
    if (surveys.isEmpty()) {
      return source
          .spark()
          .createDataFrame(List.<Row>of(), source.schema().orElse(new StructType()));
    }
    CsvInput input = new CsvInput(source, partitions, new CsvFiles(surveys), skipsFiles);
    input.checkLayouts();
    return input.rows(declared);
  }

  private void checkLayouts() {
    Map<CsvLayout, TextFile> layouts = new LinkedHashMap<>();
    files.surveys().forEach((file, survey) -> layouts.putIfAbsent(survey.layout, file));
    CsvLayout first = layouts.keySet().iterator().next();
    layouts.forEach(
        (layout, file) -> {
          source.remarkOnEncoding(file, layout.encoding());
          if (layout.titled()) {
            remark(
                "Skipped what stands above the header of %s; --read-option skipLines=N says how many lines to skip."
                    .formatted(file));
          }
          if (!givenNames(first).equals(givenNames(layout))) {
            throw new TextException(
                "%s has the columns %s, but %s has %s; pick files of one kind with a glob"
                    .formatted(file, layout.names(), layouts.get(first), first.names()));
          }
        });
    if (source.options().get("ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace").isEmpty()
        && files.surveys().values().stream().anyMatch(survey -> survey.hasPadding)) {
      remark(
          "Dropped the spaces around cells without quotes; --read-option ignoreLeadingWhiteSpace=false and ignoreTrailingWhiteSpace=false keep them.");
    }
  }

  private static Set<String> givenNames(CsvLayout layout) {
    return layout.names().stream()
        .filter(name -> !isNameless(layout, name))
        .collect(Collectors.toSet());
  }

  private static boolean isNameless(CsvLayout layout, String name) {
    return layout.hasHeader() && name.equals(CsvLayout.defaultName(layout.names().indexOf(name)));
  }

  private Dataset<Row> rows(List<StructField> declared) {
    List<String> header = files.names().stream().filter(name -> !isPadding(name)).toList();
    Map<String, StructField> fields =
        source.schema().isPresent() ? matched(declared, header) : inferred(header);
    return files.families().stream()
        .map(family -> rows(family, fields))
        .reduce(Dataset::union)
        .orElseThrow();
  }

  private Map<String, StructField> matched(List<StructField> declared, List<String> header) {
    Map<String, StructField> fields = Headers.match(declared, header);
    String renamed =
        fields.entrySet().stream()
            .filter(field -> !field.getKey().equalsIgnoreCase(field.getValue().name().strip()))
            .map(field -> "'%s' to '%s'".formatted(field.getKey(), field.getValue().name()))
            .collect(Collectors.joining(", "));
    if (!renamed.isEmpty() && layouts().anyMatch(CsvLayout::hasHeader)) {
      remark("--schema renames the header's columns by position: " + renamed + ".");
    }
    return fields;
  }

  private Map<String, StructField> inferred(List<String> header) {
    List<CsvFiles> families = files.families();
    ColumnTypes types = files.types(source);
    Map<String, StructField> fields = new LinkedHashMap<>();
    for (String name : header) {
      if (Headers.find(name, partitions).isEmpty()) {
        DataType type =
            numberType(name, families).orElseGet(() -> types.type(name, files.column(name)));
        fields.put(name, DataTypes.createStructField(name, type, true));
      }
    }
    return fields;
  }

  /** The type of a column that each family fills with numbers, each with its own decimal mark. */
  private Optional<DataType> numberType(String name, List<CsvFiles> families) {
    Set<Optional<DataType>> types =
        families.stream()
            .filter(family -> !family.column(name).isNull())
            .map(family -> family.types(source).numberType(family.column(name)))
            .collect(Collectors.toSet());
    if (types.size() == 1) {
      return types.iterator().next();
    }
    boolean widens =
        !types.isEmpty()
            && types.stream().allMatch(Optional::isPresent)
            && !files.column(name).scalars.has(Tally.Trait.MANY_DIGITS);
    return widens ? Optional.of(DataTypes.DoubleType) : Optional.empty();
  }

  private Dataset<Row> rows(CsvFiles family, Map<String, StructField> fields) {
    List<String> all = files.names();
    Dataset<Row> cells =
        family.scans().stream()
            .map(scan -> CsvCells.read(source, paths(scan), scan, all))
            .reduce((first, second) -> first.unionByName(second, true))
            .orElseThrow();
    ColumnTypes types = family.types(source);
    List<Column> columns = new ArrayList<>();
    for (Map.Entry<String, StructField> entry : fields.entrySet()) {
      String name = entry.getKey();
      StructField field = entry.getValue();
      CellReader reader =
          source.schema().isPresent()
              ? types.declared(field.name(), field.dataType(), family.column(name))
              : types.reader(name, field.dataType(), family.column(name));
      Column text =
          family.names().contains(name)
              ? col(CsvCells.cell(all.indexOf(name)))
              : lit(null).cast(DataTypes.StringType);
      cells = source.options().dropsMalformed() ? cells.where(reader.fits(text)) : cells;
      columns.add(reader.read(text).as(reader.name()));
    }
    partitions.stream().map(this::partition).forEach(columns::add);
    return cells.select(columns.toArray(Column[]::new));
  }

  private List<String> paths(CsvFiles scan) {
    return isUniform
        ? List.of(source.pattern())
        : scan.surveys().keySet().stream().map(TextFile::pattern).toList();
  }

  /** A separator at the end of each line makes a column with neither a name nor a value. */
  private boolean isPadding(String name) {
    return files.column(name).isBlank() && layouts().anyMatch(layout -> isNameless(layout, name));
  }

  private Stream<CsvLayout> layouts() {
    return files.surveys().values().stream().map(survey -> survey.layout);
  }

  private void remark(String remark) {
    source.remarks().accept(remark);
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
