package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.concat_ws;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_csv;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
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
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads CSV and TSV: sniffs each file, surveys every row, and then has Spark read them. */
public final class CsvInput {
  private final TextSource source;
  private final StructType partitions;
  private final CsvFiles files;

  /** Whether one scan can take the path as it was given, and Spark need not list each file. */
  private final boolean isUniform;

  private CsvInput(TextSource source, StructType partitions, CsvFiles files, boolean skipsFiles) {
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
      Encodings.check(source);
      DataFrameReader reader =
          source
              .spark()
              .read()
              .option("header", true)
              .option("mode", "FAILFAST")
              .option("enforceSchema", source.schema().isPresent())
              .option("delimiter", defaultSeparator)
              .options(options.all());
      source.schema().ifPresent(reader::schema);
      return reader.csv(source.pattern());
    }
    StructType partitions = source.partitionSchema();
    List<StructField> declared =
        Headers.declared(source.schema(), List.of(partitions.fieldNames()));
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
    List<String> all = files.names();
    CsvLayout widest =
        Collections.max(layouts.keySet(), Comparator.comparing(one -> givenNames(one).size()));
    layouts.forEach(
        (layout, file) -> {
          if (layout.titled()) {
            remark(
                "Skipped what stands above the header of %s; --read-option skipLines=N says how many lines to skip."
                    .formatted(file));
          }
          // The files of a log gain and lose columns, but those of one kind have some in common,
          // and spell them in one letter case.
          Set<String> names = givenNames(layout);
          boolean related =
              layout.hasHeader()
                  && (names.isEmpty() || !Collections.disjoint(names, givenNames(widest)));
          if ((!related && !givenNames(widest).equals(names))
              || names.stream()
                  .anyMatch(name -> !Headers.find(name, all).orElse(name).equals(name))) {
            throw new TextException(
                "%s has the columns %s, but %s has %s; pick files of one kind with a glob"
                    .formatted(file, layout.names(), layouts.get(widest), widest.names()));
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
    fields.forEach(this::remarkOnNullMarker);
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
      if (Headers.find(name, List.of(partitions.fieldNames())).isEmpty()) {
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
            .map(scan -> cells(scan, all))
            .reduce((first, second) -> first.unionByName(second, true))
            .orElseThrow();
    ColumnTypes types = family.types(source);
    Column allNull = isRowOfNulls(family);
    Map<String, Column> values = new LinkedHashMap<>();
    for (Map.Entry<String, StructField> entry : fields.entrySet()) {
      String name = entry.getKey();
      StructField field = entry.getValue();
      CellReader reader =
          source.schema().isPresent()
              ? types.declared(field.name(), field.dataType(), family.column(name))
              : types.reader(name, field.dataType(), family.column(name));
      Column text =
          family.names().contains(name)
              ? when(not(allNull), col(CsvCells.cell(all.indexOf(name))))
              : lit(null).cast(DataTypes.StringType);
      cells = source.options().dropsMalformed() ? cells.where(reader.fits(text)) : cells;
      values.put(reader.name(), reader.read(text));
    }
    if (source.options().marksFaults()) {
      return attempted(cells, values, family);
    }
    List<Column> columns = new ArrayList<>();
    values.forEach((name, value) -> columns.add(value.as(name)));
    columns.addAll(partitionColumns());
    return cells.select(columns.toArray(Column[]::new));
  }

  private Dataset<Row> cells(CsvFiles scan, List<String> all) {
    if (scan.hasMalformedRows()) {
      return CsvRecords.read(source, scan, all);
    }
    Dataset<Row> cells = CsvCells.read(source, paths(scan), scan, all, partitions);
    return source.options().marksFaults() ? FaultColumns.addTo(cells) : cells;
  }

  /** A value that does not fit is NULL, so its row keeps the text of all its cells. */
  private Dataset<Row> attempted(Dataset<Row> cells, Map<String, Column> values, CsvFiles family) {
    Map<String, Column> renamed = new LinkedHashMap<>();
    List<Column> columns = new ArrayList<>();
    values.forEach(
        (name, value) -> {
          String temporary = FaultColumns.named("value" + renamed.size());
          renamed.put(temporary, value);
          columns.add(col(temporary).as(name));
        });
    CsvLayout layout = family.surveys().values().iterator().next().layout;
    Column record =
        coalesce(
            col(FaultColumns.RECORD),
            to_csv(struct(texts(family)), layout.dialect().sparkOptions()));
    columns.addAll(partitionColumns());
    columns.add(when(col(FaultColumns.FAULT).isNotNull(), record).as(FaultColumns.RECORD));
    columns.addAll(List.of(col(FaultColumns.FAULT), col(FaultColumns.FILE)));
    return FaultColumns.attempt(cells, renamed).select(columns.toArray(Column[]::new));
  }

  private Column isRowOfNulls(CsvFiles family) {
    return source.options().get("nullValue").isEmpty()
            && family.surveys().values().stream().anyMatch(file -> file.hasRowsOfNulls)
        ? concat_ws(",", texts(family)).equalTo(CsvOutput.ROW_OF_NULLS)
        : lit(false);
  }

  private Column[] texts(CsvFiles family) {
    List<String> all = files.names();
    return family.names().stream()
        .map(name -> col(CsvCells.cell(all.indexOf(name))))
        .toArray(Column[]::new);
  }

  private void remarkOnNullMarker(String name, StructField field) {
    if (field.dataType() instanceof StringType && source.options().get("nullValue").isEmpty()) {
      files
          .column(name)
          .nullMarker()
          .ifPresent(
              marker ->
                  remark(
                      "In the column '%s', '%s' is text; if it stands for NULL, name it with --read-option nullValue=TEXT."
                          .formatted(field.name(), marker)));
    }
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

  /** Under the schema's spelling of their names. */
  private List<Column> partitionColumns() {
    List<String> declared = source.schema().map(all -> List.of(all.fieldNames())).orElse(List.of());
    return Arrays.stream(partitions.fieldNames())
        .map(name -> col(quoteIdentifier(name)).as(Headers.find(name, declared).orElse(name)))
        .toList();
  }
}
