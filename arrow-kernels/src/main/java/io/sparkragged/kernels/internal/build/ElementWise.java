package io.sparkragged.kernels.internal.build;

import io.sparkragged.kernels.internal.memory.Column;

/** Builds a result of the same shape as its input, with another value for each innermost one. */
public final class ElementWise {
  private final ListBuilder[] levels;
  private final Builder results;
  private final Mapping mapping;

  /** Appends one result for each innermost value in a range, none of them NULL. */
  @FunctionalInterface
  public interface Mapping {
    void append(int row, int from, int to);
  }

  /** NULL lists and values stay NULL. */
  public ElementWise(Batch batch, int depth, Builder results, Mapping mapping) {
    levels = ListBuilder.nest(batch, depth, results);
    this.results = results;
    this.mapping = mapping;
  }

  public Builder output() {
    return builder(0);
  }

  public void appendRow(Column rows, int row) {
    append(rows, row, row + 1, 0, row);
  }

  private void append(Column column, int from, int to, int level, int row) {
    if (level == levels.length && !column.hasNulls(from, to)) {
      mapping.append(row, from, to);
      return;
    }
    for (int entry = from; entry < to; entry++) {
      if (column.isNull(entry)) {
        builder(level).appendNull();
      } else if (level == levels.length) {
        mapping.append(row, entry, entry + 1);
      } else {
        append(column.elements(), column.start(entry), column.end(entry), level + 1, row);
        levels[level].endList();
      }
    }
  }

  private Builder builder(int level) {
    return level == levels.length ? results : levels[level];
  }
}
