package io.sparkragged.formats.internal.text;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Surveyed files, and what they say together about each column. */
final class CsvFiles {
  private final Map<TextFile, CsvSurvey> files;
  private final Map<String, ColumnSurvey> columns = new LinkedHashMap<>();

  CsvFiles(Map<TextFile, CsvSurvey> files) {
    this.files = files;
    for (CsvSurvey file : files.values()) {
      for (int i = 0; i < file.columns.size(); i++) {
        columns
            .computeIfAbsent(file.layout.names().get(i), name -> new ColumnSurvey())
            .addAll(file.columns.get(i));
      }
    }
  }

  Map<TextFile, CsvSurvey> surveys() {
    return files;
  }

  List<String> names() {
    return List.copyOf(columns.keySet());
  }

  ColumnSurvey column(String name) {
    return columns.getOrDefault(name, new ColumnSurvey());
  }

  ColumnTypes types(TextSource source) {
    boolean continental = files.values().stream().anyMatch(file -> separator(file).equals(";"));
    return new ColumnTypes(source, Spellings.of(source.options()), columns.values(), continental);
  }

  /**
   * The sets of files in which one may settle how another spells numbers and dates. Files with
   * different separators, or that show different decimal marks, come from different programs.
   */
  List<CsvFiles> families() {
    return splitBy(CsvFiles::separator).stream().flatMap(CsvFiles::splitByMarks).toList();
  }

  /** The sets of files that Spark can read with the same options. */
  List<CsvFiles> scans() {
    return splitBy(file -> List.of(file.layout, file.lineEnds, file.malformedRows > 0));
  }

  boolean hasMalformedRows() {
    return files.values().stream().anyMatch(file -> file.malformedRows > 0);
  }

  private Stream<CsvFiles> splitByMarks() {
    List<CsvFiles> parts = splitBy(CsvFiles::marks);
    long showing =
        files.values().stream()
            .map(CsvFiles::marks)
            .filter(marks -> marks.size() == 1)
            .distinct()
            .count();
    return showing > 1 ? parts.stream() : Stream.of(this);
  }

  private List<CsvFiles> splitBy(Function<CsvSurvey, Object> key) {
    Map<Object, Map<TextFile, CsvSurvey>> parts = new LinkedHashMap<>();
    files.forEach(
        (file, survey) ->
            parts
                .computeIfAbsent(key.apply(survey), unused -> new LinkedHashMap<>())
                .put(file, survey));
    return parts.values().stream().map(CsvFiles::new).toList();
  }

  private static Set<Reading> marks(CsvSurvey file) {
    return ColumnTypes.provenMarks(file.columns);
  }

  private static String separator(CsvSurvey file) {
    return file.layout.dialect().separator();
  }
}
