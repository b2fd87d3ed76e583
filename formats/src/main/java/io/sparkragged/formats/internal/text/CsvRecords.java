package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_csv;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.Tasks;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads files that have malformed rows, with {@link FaultColumns}. Spark's reader cannot tell those
 * rows from the others, so the records are cut here, and Spark only takes the sound ones apart.
 */
final class CsvRecords {
  private static final String PARTITIONS = FaultColumns.named("partitions");
  private static final String CELLS = FaultColumns.named("cells");

  private CsvRecords() {}

  /** Gives the columns of {@link CsvCells#read}. */
  static Dataset<Row> read(TextSource source, CsvFiles scan, List<String> columns) {
    Map<Path, Row> partitions = source.partitionValues();
    List<FaultyFile> files = new ArrayList<>();
    scan.surveys()
        .forEach(
            (file, survey) ->
                files.add(
                    new FaultyFile(file, survey.layout, partitions.get(new Path(file.uri())))));

    TextOptions options = source.options();
    CsvLayout layout = files.get(0).layout();
    Column cells =
        from_csv(
            when(col(FaultColumns.FAULT).isNull(), col(FaultColumns.RECORD)),
            lit(CsvCells.schema(layout, columns).toDDL()),
            CsvCells.options(options, layout));
    return source
        .spark()
        .createDataFrame(
            Tasks.spread(source.spark(), files).flatMap(file -> file.records(options)),
            TextRecords.SCHEMA.add(PARTITIONS, source.partitionSchema()))
        .withColumn(CELLS, cells)
        .select(
            CELLS + ".*",
            PARTITIONS + ".*",
            FaultColumns.RECORD,
            FaultColumns.FAULT,
            FaultColumns.FILE);
  }

  private record FaultyFile(TextFile file, CsvLayout layout, @Nullable Row partitions)
      implements Serializable {
    Iterator<Row> records(TextOptions options) throws IOException {
      Reader text = Encodings.text(file, Charset.forName(layout.encoding()), options);
      CsvScanner scanner = new CsvScanner(text, layout.dialect(), options.longestRecord());
      Stream<Line> lines = TextRecords.of(file, text, scanner::next);
      for (int left = layout.leadingRows(); left > 0; ) {
        left -= Objects.requireNonNull(scanner.next()).isBlank() ? 0 : 1;
      }
      return lines
          .filter(line -> !layout.isBlank(line))
          .map(line -> row(line.checkingBytes(), scanner.recordText()))
          .iterator();
    }

    private Row row(Line line, String text) {
      String fault =
          layout.fits(line) ? null : "Line %d %s".formatted(line.number(), layout.faultOf(line));
      return RowFactory.create(text, fault, file.uri().toString(), partitions);
    }
  }
}
