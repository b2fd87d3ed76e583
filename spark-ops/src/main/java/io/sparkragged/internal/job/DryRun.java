package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.formats.internal.badrows.Attempts;
import io.sparkragged.formats.internal.badrows.Attempts.Kind;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.internal.frame.TypedColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Tries a job's new columns on each row, to find the rows on which one fails. The job then computes
 * them as it always does, from the rows that are left.
 *
 * @param marked the rows, with the faults that are known so far
 * @param unguarded the job's result if no row were set aside, good for its columns only
 */
record DryRun(
    Dataset<Row> marked, Vocabularies.Encoding encoding, List<Step> steps, Dataset<Row> unguarded) {
  record Step(String name, String sql, Kind kind) {
    Column value() {
      return expr(sql);
    }
  }

  /** The random value that a step was tried with, which another draw could turn into a bad one. */
  static Optional<Column> drawn(Dataset<Row> rows, int step) {
    return Optional.of(drawnName(step))
        .filter(List.of(rows.columns())::contains)
        .map(name -> col(name));
  }

  static Dataset<Row> withoutDrawn(Dataset<Row> rows, int step) {
    return drawn(rows, step).isPresent() ? rows.drop(drawnName(step)) : rows;
  }

  boolean has(Kind kind) {
    return steps.stream().anyMatch(step -> step.kind() == kind);
  }

  /**
   * Returns the rows as they were, with their faults and any {@link #drawn} values.
   *
   * @param identity a value that no two rows share
   */
  Dataset<Row> verdicts(Column identity) {
    if (!has(Kind.GENERATOR) && !has(Kind.WINDOW)) {
      return rowByRow();
    }
    Dataset<Row> identified = marked.withColumn(FaultColumns.IDENTITY, identity);
    return FaultColumns.joinFaults(identified, faultsAcrossRows(identified));
  }

  private Dataset<Row> rowByRow() {
    List<Column> copies = new ArrayList<>(List.of(col("*")));
    List<Column> result = new ArrayList<>();
    for (String name : marked.columns()) {
      String copy = FaultColumns.named("copy" + result.size());
      copies.add(col(TypedColumn.quote(name)).as(copy));
      result.add(col(name.equals(FaultColumns.FAULT) ? name : copy).as(name));
    }
    Dataset<Row> rows = encoding.apply(marked.select(copies.toArray(Column[]::new)));
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      rows = FaultColumns.attempt(rows, Map.of(step.name(), step.value()));
      if (step.kind() == Kind.RANDOM) {
        rows = rows.withColumn(drawnName(i), col(TypedColumn.quote(step.name())));
        result.add(col(drawnName(i)));
      }
    }
    return rows.select(result.toArray(Column[]::new));
  }

  /** A bad row must not reach a window or a generator, so the faults so far branch off there. */
  private Dataset<Row> faultsAcrossRows(Dataset<Row> identified) {
    List<Dataset<Row>> faults = new ArrayList<>();
    Dataset<Row> rows = encoding.apply(identified);
    for (Step step : steps) {
      if (step.kind() == Kind.GENERATOR || step.kind() == Kind.WINDOW) {
        Column arguments = Attempts.ofArguments(col(FaultColumns.FAULT), step.sql(), step.kind());
        rows = rows.withColumn(FaultColumns.FAULT, arguments.getField(Attempt.FAULT));
        faults.add(rows.select(FaultColumns.IDENTITY, FaultColumns.FAULT));
        rows = rows.where(col(FaultColumns.FAULT).isNull());
      }
      rows =
          step.kind() == Kind.GENERATOR
              ? rows.withColumn(step.name(), step.value())
              : FaultColumns.attempt(rows, Map.of(step.name(), step.value()));
    }
    return faults.stream()
        .reduce(rows.select(FaultColumns.IDENTITY, FaultColumns.FAULT), Dataset::union);
  }

  private static String drawnName(int step) {
    return FaultColumns.named("drawn" + step);
  }
}
