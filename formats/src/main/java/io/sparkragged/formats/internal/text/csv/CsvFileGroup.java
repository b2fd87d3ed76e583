package io.sparkragged.formats.internal.text.csv;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.Notation;
import io.sparkragged.formats.internal.text.values.TableStats;
import io.sparkragged.formats.internal.text.values.TypeInference;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Checked files, with the statistics of all their columns together. */
final class CsvFileGroup {
  final List<CsvStats> files;
  final TableStats columns = new TableStats();
  final TypeInference types;

  CsvFileGroup(TextSource source, List<CsvStats> files) {
    this.files = files;
    files.forEach(file -> columns.addAll(file.columns));
    boolean semicolons = files.stream().anyMatch(file -> separator(file).equals(";"));
    types = new TypeInference(source, ValueParser.of(source.options()), columns, semicolons);
  }

  /**
   * Splits the files into groups within which one file may settle how another writes numbers and
   * dates. Files with different separators or decimal marks come from different programs.
   */
  List<CsvFileGroup> byProgram(TextSource source) {
    List<CsvFileGroup> groups = new ArrayList<>();
    for (List<CsvStats> alike : split(files, CsvFileGroup::separator).values()) {
      Map<Set<Notation>, List<CsvStats>> byMarks = split(alike, file -> file.columns.provenMarks());
      boolean conflict = byMarks.keySet().stream().filter(marks -> marks.size() == 1).count() > 1;
      (conflict ? byMarks.values() : List.of(alike))
          .forEach(group -> groups.add(new CsvFileGroup(source, group)));
    }
    return groups;
  }

  private static <K> Map<K, List<CsvStats>> split(List<CsvStats> files, Function<CsvStats, K> key) {
    return files.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }

  private static String separator(CsvStats file) {
    return file.layout.dialect().separator();
  }
}
