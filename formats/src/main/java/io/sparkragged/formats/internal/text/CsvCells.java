package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.input_file_block_start;
import static org.apache.spark.sql.functions.input_file_name;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.CsvScanner.LineEnd;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Has Spark's reader read files of one layout, as text under the names of {@link #cell}. */
final class CsvCells {
  private static final String MALFORMED = "_ragged_malformed";
  private static final String FILE = "_ragged_file";
  private static final String OFFSET = "_ragged_offset";

  private CsvCells() {}

  /** The name of a column's text. It keeps users' names, which may be anything, out of the plan. */
  static String cell(int column) {
    return "_ragged_" + column;
  }

  /**
   * Reads the cells and the partitions' columns.
   *
   * @param scan the files that the paths stand for
   * @param columns the names of the whole input's columns, whose order gives the cells' numbers
   */
  static Dataset<Row> read(
      TextSource source,
      List<String> paths,
      CsvFiles scan,
      List<String> columns,
      StructType partitions) {
    List<CsvSurvey> files = List.copyOf(scan.surveys().values());
    CsvLayout layout = files.get(0).layout;
    boolean drops = source.options().dropsMalformed();
    // Spark finds the ends of lines by their bytes, unless it reads whole files.
    boolean wholeFiles =
        layout.encoding().matches("(?i).*UTF-(16|32).*")
            || files.stream().anyMatch(file -> file.hasQuotedLineBreaks);
    boolean mixesLineEnds = wholeFiles && files.get(0).lineEnds.size() > 1;
    boolean sift =
        drops
            || mixesLineEnds
            || layout.leadingRows() > (layout.hasHeader() ? 1 : 0)
            || files.stream().anyMatch(file -> file.hasBlankRows);
    if (!layout.encoding().matches("UTF-(8|16.*)")) {
      // Spark 4 otherwise takes only the encodings that every JVM has. Besides, the setting only
      // lets encode() and decode() take more, in a session that is the job's own.
      source.spark().conf().set("spark.sql.legacy.javaCharsets", true);
    }
    StructType schema = schema(layout, columns);
    Dataset<Row> cells =
        source
            .reader()
            .options(source.folder().map(folder -> Map.of("basePath", folder)).orElse(Map.of()))
            .options(options(source.options(), layout))
            .options(wholeFiles ? lineEnd(scan) : Map.of())
            .option("encoding", layout.encoding())
            .option("multiLine", wholeFiles)
            .option("header", layout.hasHeader() && !sift)
            .option("enforceSchema", true)
            .schema(
                TextSource.with(
                    drops ? schema.add(MALFORMED, DataTypes.StringType) : schema, partitions))
            .csv(paths.toArray(String[]::new));
    return sift ? dataRows(cells, layout, drops) : cells;
  }

  static StructType schema(CsvLayout layout, List<String> columns) {
    StructType schema = new StructType();
    for (String name : layout.names()) {
      schema = schema.add(cell(columns.indexOf(name)), DataTypes.StringType);
    }
    return schema;
  }

  /** What Spark needs to cut a record into cells. */
  static Map<String, String> options(TextOptions given, CsvLayout layout) {
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put("ignoreTrailingWhiteSpace", "true");
    // With any other value than the empty one, Spark keeps "" apart from NULL.
    options.put("nullValue", layout.quotesEverything() ? "" : FaultColumns.named("null"));
    options.putAll(given.all());
    options.keySet().removeIf(name -> name.matches("(?i)encoding|charset|multiLine"));
    options.putAll(layout.dialect().sparkOptions());
    // The survey has checked the rows, and those above the header are of any width.
    options.put("mode", "PERMISSIVE");
    options.put("columnNameOfCorruptRecord", MALFORMED);
    return options;
  }

  /** In a whole file, Spark would take the first line break for the only kind, even if quoted. */
  private static Map<String, String> lineEnd(CsvFiles scan) {
    Map.Entry<TextFile, CsvSurvey> first = scan.surveys().entrySet().iterator().next();
    Set<LineEnd> ends = first.getValue().lineEnds;
    if (ends.size() <= 1) {
      return Map.of("lineSep", ends.stream().findAny().orElse(LineEnd.LF).text);
    }
    if (ends.contains(LineEnd.CR)) {
      throw new TextException(
          "The lines of %s end in a mix of %s; save it again with one kind"
              .formatted(first.getKey(), ends));
    }
    // The CR of a CRLF goes with the spaces.
    return Map.of("lineSep", LineEnd.LF.text, "ignoreTrailingWhiteSpace", "true");
  }

  /** Leaves out blank rows and those before the data, for which Spark has no option. */
  private static Dataset<Row> dataRows(Dataset<Row> cells, CsvLayout layout, boolean drops) {
    Dataset<Row> placed =
        cells.withColumn(FILE, input_file_name()).withColumn(OFFSET, input_file_block_start());
    int width = layout.names().size();
    int leadingRows = layout.leadingRows();
    MapPartitionsFunction<Row, Row> sift =
        rows -> {
          Spliterator<Row> ordered = Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED);
          return StreamSupport.stream(ordered, false)
              .filter(new IsData(width, leadingRows))
              .iterator();
        };
    Dataset<Row> data = placed.mapPartitions(sift, Encoders.row(placed.schema()));
    return (drops ? data.where(col(MALFORMED).isNull()) : data).drop(FILE, OFFSET, MALFORMED);
  }

  /** Takes a task's rows in order; they may come from several files. */
  private static final class IsData implements Predicate<Row> {
    private final int width;
    private final int leadingRows;
    private String file = "";
    private int seen;

    IsData(int width, int leadingRows) {
      this.width = width;
      this.leadingRows = leadingRows;
    }

    @Override
    public boolean test(Row row) {
      boolean blank =
          IntStream.range(0, width).allMatch(i -> StringUtils.isBlank(row.getString(i)));
      if (!file.equals(row.getString(row.size() - 2))) {
        file = row.getString(row.size() - 2);
        seen = 0;
      }
      if (row.getLong(row.size() - 1) > 0 || seen == leadingRows) {
        return !blank || IntStream.range(0, width).anyMatch(i -> "".equals(row.getString(i)));
      }
      seen += blank ? 0 : 1;
      return false;
    }
  }
}
