package io.sparkragged.formats.internal.text.values;

import java.io.Serializable;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/** The {@link ColumnStats} of named columns, in the order in which they first appeared. */
public final class TableStats implements Serializable {
  private static final long serialVersionUID = 1;

  private final LinkedHashMap<String, ColumnStats> columns = new LinkedHashMap<>();

  public void addAll(TableStats other) {
    other.columns.forEach((name, stats) -> column(name).addAll(stats));
  }

  public List<String> names() {
    return List.copyOf(columns.keySet());
  }

  /** Adds the column, without values, if the table lacks it. */
  public ColumnStats column(String name) {
    return columns.computeIfAbsent(name, unused -> new ColumnStats());
  }

  /** Whether some column has decimal commas that cannot be those of lists such as {@code 12,34}. */
  boolean rulesOutPairs() {
    return columns.values().stream()
        .map(column -> column.scalars)
        .anyMatch(
            stats ->
                stats.has(ValueStats.Trait.NO_PAIR)
                    && stats.firstInvalid(Notation.DECIMAL_COMMA).isEmpty());
  }

  /** The decimal marks for which some column is valid with that mark, and not with the other. */
  public Set<Notation> provenMarks() {
    Set<Notation> proven = EnumSet.noneOf(Notation.class);
    for (ColumnStats column : columns.values()) {
      List<Notation> marks = column.scalars.best(Notation.NUMBERS);
      if (marks.size() == 1 && column.scalars.firstInvalid(marks.get(0)).isEmpty()) {
        proven.add(marks.get(0));
      }
    }
    return proven;
  }
}
