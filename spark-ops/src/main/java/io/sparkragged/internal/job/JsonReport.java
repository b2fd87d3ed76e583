package io.sparkragged.internal.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sparkragged.internal.job.Lengths.Bar;
import io.sparkragged.internal.job.Lengths.Fit;
import java.util.List;

/** A {@link Description} for programs. Every column has the same keys, whatever its data. */
final class JsonReport {
  private JsonReport() {}

  static String of(Description description, List<Integer> candidates) {
    ObjectNode report = JsonNodeFactory.instance.objectNode().put("rows", description.rows());
    ArrayNode columns = report.putArray("columns");
    description.columns().forEach(lengths -> fill(columns.addObject(), lengths, candidates));
    return report.toPrettyString() + "\n";
  }

  private static void fill(ObjectNode column, Lengths lengths, List<Integer> candidates) {
    boolean known = lengths.hasLists();
    column
        .put("name", lengths.column)
        .put("type", lengths.type)
        .put("null_rows", lengths.nulls())
        .put("empty_rows", lengths.empties())
        .put("entries", lengths.entries())
        .put("min", known ? Integer.valueOf(lengths.shortest()) : null)
        .put("max", known ? Integer.valueOf(lengths.longest()) : null)
        .put("mean", known ? Double.valueOf(lengths.mean()) : null);
    ObjectNode percentiles = column.putObject("percentiles");
    for (int percent : Lengths.PERCENTILES) {
      percentiles.put("p" + percent, known ? Integer.valueOf(lengths.percentile(percent)) : null);
    }
    ArrayNode histogram = column.putArray("histogram");
    for (Bar bar : lengths.histogram()) {
      histogram.addObject().put("from", bar.from()).put("to", bar.to()).put("rows", bar.rows());
    }
    ArrayNode fits = column.putArray("candidates");
    for (Fit fit : lengths.fits(candidates)) {
      fits.addObject()
          .put("length", fit.length())
          .put("rows_cut", fit.rowsCut())
          .put("entries_cut", fit.entriesCut())
          .put("padding", fit.padding());
    }
  }
}
