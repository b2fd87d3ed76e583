package io.sparkragged.formats.internal.text.csv;

import static io.sparkragged.formats.internal.text.TextSource.findName;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextChecks;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextScan;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.ColumnParser;
import io.sparkragged.formats.internal.text.values.TypeInference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads CSV and TSV in two passes. {@link CsvStats} checks each file, this class chooses the
 * columns and their types, and {@link CsvFileReader} reads the values.
 */
public final class CsvInput {
  private final TextSource source;
  private final Map<TextFile, CsvStats> files;
  private final CsvFileGroup all;
  private final List<CsvFileGroup> groups;

  private CsvInput(TextSource source, Map<TextFile, CsvStats> files) {
    this.source = source;
    this.files = files;
    this.all = new CsvFileGroup(source, List.copyOf(files.values()));
    this.groups = all.byProgram(source);
  }

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source, String defaultSeparator) {
    StructType schema = source.schema().orElse(new StructType());
    List<String> partitions = List.of(source.partitionSchema().fieldNames());
    List<StructField> declared =
        Arrays.stream(schema.fields())
            .filter(field -> findName(field.name(), partitions).isEmpty())
            .toList();
    CsvSniffer sniffer = new CsvSniffer(source.options(), defaultSeparator, declared);
    Map<TextFile, CsvStats> files =
        TextChecks.run(
            source,
            (file, charset) -> CsvStats.of(file, charset, sniffer),
            CsvStats.class,
            CsvStats::addAll);
    files.values().removeIf(file -> file.layout.names().isEmpty());
    if (files.isEmpty()) {
      return source.spark().createDataFrame(List.<Row>of(), schema);
    }
    CsvInput input = new CsvInput(source, files);
    input.checkLayouts();
    Dataset<Row> rows =
        input.scan(
            source.schema().isPresent() ? input.matched(declared) : input.inferred(partitions));
    for (String name : partitions) {
      rows =
          rows.withColumnRenamed(name, source.declared(name).map(StructField::name).orElse(name));
    }
    return rows;
  }

  private void checkLayouts() {
    Map.Entry<TextFile, CsvStats> widest =
        Collections.max(
            files.entrySet(), Comparator.comparing(file -> givenNames(file.getValue()).size()));
    Set<String> expected = givenNames(widest.getValue());
    List<String> allNames = all.columns.names();
    Set<List<?>> seen = new HashSet<>();
    files.forEach(
        (file, stats) -> {
          for (Decoration skipped : stats.layout.skipped()) {
            if (seen.add(List.of(skipped, stats.layout.names()))) {
              source.remark(skipped.remark(file));
            }
          }
          // Files may gain and lose columns, but must share at least one with the others, and
          // spell the shared names in the same letter case.
          Set<String> names = givenNames(stats);
          boolean related =
              stats.layout.hasHeader()
                  && (names.isEmpty() || !Collections.disjoint(names, expected));
          if ((!related && !expected.equals(names))
              || names.stream()
                  .anyMatch(name -> !findName(name, allNames).orElse(name).equals(name))) {
            throw new TextException(
                "%s has the columns %s, but %s has %s; pick files of one kind with a glob"
                    .formatted(
                        file,
                        stats.layout.names(),
                        widest.getKey(),
                        widest.getValue().layout.names()));
          }
        });
    if (source.options().get("ignoreLeadingWhiteSpace", "ignoreTrailingWhiteSpace").isEmpty()
        && all.files.stream().anyMatch(file -> file.hasPadding)) {
      source.remark(
          "Dropped the spaces around cells without quotes; --read-option ignoreLeadingWhiteSpace=false and ignoreTrailingWhiteSpace=false keep them.");
    }
  }

  private static Set<String> givenNames(CsvStats file) {
    return file.layout.names().stream()
        .filter(name -> !file.layout.isUnnamed(name))
        .collect(Collectors.toSet());
  }

  /** Leaves out the column that a separator at the end of each line makes. */
  private List<String> header() {
    return all.columns.names().stream()
        .filter(
            name ->
                !all.columns.column(name).isBlank()
                    || all.files.stream().noneMatch(file -> file.layout.isUnnamed(name)))
        .toList();
  }

  /**
   * The declared fields, under their names in the files. They go by name if the header has them
   * all. Otherwise they rename the columns by position, as in Spark.
   */
  private Map<String, StructField> matched(List<StructField> declared) {
    List<String> header = header();
    Optional<StructField> absent =
        declared.stream().filter(field -> findName(field.name(), header).isEmpty()).findFirst();
    Map<String, StructField> fields = new LinkedHashMap<>();
    List<String> renamed = new ArrayList<>();
    for (int i = 0; i < declared.size(); i++) {
      Optional<String> named = findName(declared.get(i).name(), header);
      if (absent.isPresent()
          && (declared.size() != header.size()
              || !named.orElse(header.get(i)).equals(header.get(i)))) {
        throw new TextException(
            "--schema names the column '%s', but the file has %s; use its names, or give one column for each in order%s"
                .formatted(
                    absent.get().name(),
                    String.join(", ", header),
                    declared.size() == header.size() ? "" : doubtOnSeparator(header.size())));
      } else if (named.isEmpty()) {
        renamed.add("'%s' to '%s'".formatted(header.get(i), declared.get(i).name()));
      }
      fields.put(named.isPresent() ? named.get() : header.get(i), declared.get(i));
    }
    if (!renamed.isEmpty() && all.files.stream().anyMatch(file -> file.layout.hasHeader())) {
      source.remark(
          "--schema renames the header's columns by position: " + String.join(", ", renamed) + ".");
    }
    return fields;
  }

  private String doubtOnSeparator(int width) {
    return (". The separator '%s' gives %d %s; if it is the wrong one, give --read-option sep=TEXT,"
            + " such as sep=:: or, for runs of spaces, sep='%s'")
        .formatted(
            all.files.get(0).layout.dialect().separator().replace("\t", "\\t"),
            width,
            width == 1 ? "column" : "columns",
            CsvDialect.BLANKS);
  }

  private Map<String, StructField> inferred(List<String> partitions) {
    List<TypeInference> ofGroups = groups.stream().map(group -> group.types).toList();
    Map<String, StructField> fields = new LinkedHashMap<>();
    for (String name : header()) {
      if (findName(name, partitions).isEmpty()) {
        DataType type =
            source.options().flag("inferSchema").orElse(true)
                ? TypeInference.numberType(name, ofGroups).orElseGet(() -> all.types.type(name))
                : DataTypes.StringType;
        fields.put(name, DataTypes.createStructField(name, type, true));
      }
    }
    return fields;
  }

  /** Takes the fields under their names in the files. */
  private Dataset<Row> scan(Map<String, StructField> fields) {
    fields.forEach(this::remarkOnNullMarker);
    Map<String, ColumnParser> parsers = Map.of();
    Map<CsvStats, CsvFileReader> ofStats = new HashMap<>();
    for (CsvFileGroup group : groups) {
      Map<String, ColumnParser> own = new LinkedHashMap<>();
      fields.forEach((name, field) -> own.put(name, group.types.parser(name, field)));
      for (CsvStats file : group.files) {
        ofStats.put(file, new CsvFileReader(file.encoding, file.splittable, file.layout, own));
      }
      parsers = own;
    }
    Map<TextFile, CsvFileReader> readers = new LinkedHashMap<>();
    files.forEach((file, stats) -> readers.put(file, ofStats.get(stats)));

    // The groups' parsers differ only in their notations, so any of them can give the types.
    StructType columns = new StructType();
    Map<String, UnaryOperator<Column>> bySpark = new LinkedHashMap<>();
    for (ColumnParser parser : parsers.values()) {
      columns =
          columns.add(parser.name(), parser.knowsType() ? parser.type() : DataTypes.StringType);
      if (!parser.knowsType() && !parser.type().equals(DataTypes.StringType)) {
        bySpark.put(parser.name(), text -> CsvFileReader.fromText(text, parser));
      }
    }
    if (source.options().marksFaults()) {
      columns = columns.add(FaultColumns.RECORD, "string").add(FaultColumns.FAULT, "string");
    }
    return source.convert(TextScan.of(source, columns, readers), bySpark);
  }

  private void remarkOnNullMarker(String name, StructField field) {
    Optional<String> marker = all.columns.column(name).nullMarker();
    if (marker.isPresent()
        && field.dataType() instanceof StringType
        && source.options().get("nullValue").isEmpty()) {
      source.remark(
          "In the column '%s', '%s' is text; if it stands for NULL, name it with --read-option nullValue=TEXT."
              .formatted(field.name(), marker.get()));
    }
  }
}
