package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import io.sparkragged.bridge.internal.Attempt;
import io.sparkragged.formats.internal.badrows.Attempts;
import io.sparkragged.formats.internal.badrows.Attempts.Kind;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A job's new columns, each computed so that a failure marks its row and does not end the job.
 *
 * @param marked the rows, with the faults that are known so far
 */
record ColumnAttempts(Dataset<Row> marked, List<Step> steps) {
  record Step(String name, String sql, Kind kind) {}

  /** Tells whether a window or a generator makes one row's result depend on others. */
  boolean spanRows() {
    return steps.stream().anyMatch(step -> step.kind() != Kind.ROW);
  }

  /**
   * Returns the rows with their new columns and faults. No step may {@linkplain #spanRows span
   * rows}.
   */
  Dataset<Row> compute(Vocabularies.Encoding encoding) {
    Set<String> replaced = new LinkedHashSet<>(encoding.columns().keySet());
    steps.forEach(step -> replaced.add(step.name()));
    Dataset<Row> rows = encoding.apply(FaultColumns.withCopies(marked, replaced));
    for (Step step : steps) {
      rows = attempt(rows, step);
    }
    return rows;
  }

  /**
   * Returns the rows as they were, with the faults that computing the columns would find.
   *
   * @param identity a value that no two rows share
   */
  Dataset<Row> dryRun(Vocabularies.Encoding encoding, Column identity) {
    if (spanRows()) {
      Dataset<Row> identified = marked.withColumn(FaultColumns.IDENTITY, identity);
      return FaultColumns.joinFaults(identified, faultsAcrossRows(encoding.apply(identified)));
    }
    Dataset<Row> computed = compute(encoding);
    return computed.select(
        Arrays.stream(marked.columns())
            .map(name -> FaultColumns.asRead(computed, name).as(name))
            .toArray(Column[]::new));
  }

  /** A bad row must not reach a window or a generator, so the faults so far branch off there. */
  private Dataset<Row> faultsAcrossRows(Dataset<Row> identified) {
    List<Dataset<Row>> faults = new ArrayList<>();
    Dataset<Row> rows = identified;
    for (Step step : steps) {
      if (step.kind() != Kind.ROW) {
        Column arguments = Attempts.ofArguments(col(FaultColumns.FAULT), step.sql(), step.kind());
        rows = rows.withColumn(FaultColumns.FAULT, arguments.getField(Attempt.FAULT));
        faults.add(rows.select(FaultColumns.IDENTITY, FaultColumns.FAULT));
        rows = rows.where(col(FaultColumns.FAULT).isNull());
      }
      rows =
          step.kind() == Kind.GENERATOR
              ? rows.withColumn(step.name(), expr(step.sql()))
              : attempt(rows, step);
    }
    return faults.stream()
        .reduce(rows.select(FaultColumns.IDENTITY, FaultColumns.FAULT), Dataset::union);
  }

  private static Dataset<Row> attempt(Dataset<Row> rows, Step step) {
    return FaultColumns.attempt(rows, Map.of(step.name(), expr(step.sql())));
  }
}
