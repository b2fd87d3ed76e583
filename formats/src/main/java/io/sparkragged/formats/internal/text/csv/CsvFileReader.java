package io.sparkragged.formats.internal.text.csv;

import static org.apache.spark.sql.functions.from_json;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextScan;
import io.sparkragged.formats.internal.text.json.JsonRewriter;
import io.sparkragged.formats.internal.text.values.ColumnParser;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The second pass over a delimited file: turns its rows into values. Only the columns that the job
 * uses are parsed, so another one that is ambiguous does not stop it.
 *
 * @param parsers under the columns' names in the files
 */
record CsvFileReader(
    String encoding, boolean isSplittable, CsvLayout layout, Map<String, ColumnParser> parsers)
    implements TextScan.FileReader {

  /** What Spark must do with the text of a column whose type {@link ColumnParser} lacks. */
  static Column fromText(Column text, ColumnParser parser) {
    return isJson(parser.type())
        ? from_json(
            text, parser.type(), Map.of("mode", parser.strict() ? "FAILFAST" : "PERMISSIVE"))
        : text.cast(parser.type());
  }

  @Override
  public IOSupplier<Object[]> rows(TextFile file, Reader text, List<String> columns) {
    CsvRecordReader records = new CsvRecordReader(text, layout.dialect());
    RowParser parser = new RowParser(this, columns);
    return () -> {
      for (CsvRecord row; (row = layout.nextRow(records, file)) != null; ) {
        Object[] values = parser.parse(row);
        if (values != null) {
          return values;
        }
      }
      return null;
    };
  }

  private static boolean isJson(DataType type) {
    return type instanceof ArrayType || type instanceof StructType || type instanceof MapType;
  }

  /** The cell at index {@code source} of a record goes to column {@code target}, or -1 for none. */
  private record Cell(int source, int target, ColumnParser parser) {}

  private static final class RowParser {
    private final CsvLayout layout;
    private final int width;
    private final int recordColumn;
    private final int faultColumn;
    private final List<Cell> cells = new ArrayList<>();
    private final boolean marksFaults;
    private final boolean dropsMalformed;
    private final boolean emptyIsNull;

    RowParser(CsvFileReader file, List<String> columns) {
      TextOptions options = file.layout.dialect().options();
      this.layout = file.layout;
      width = columns.size();
      recordColumn = columns.indexOf(FaultColumns.RECORD);
      faultColumn = columns.indexOf(FaultColumns.FAULT);
      marksFaults = options.marksFaults();
      dropsMalformed = options.dropsMalformed();
      emptyIsNull = layout.quotesEverything() && options.get("nullValue").isEmpty();
      file.parsers.forEach(
          (name, parser) -> {
            Cell cell =
                new Cell(layout.names().indexOf(name), columns.indexOf(parser.name()), parser);
            // Which rows are bad must not depend on the columns that the job uses.
            if (cell.source >= 0 && (cell.target >= 0 || marksFaults || dropsMalformed)) {
              cells.add(cell);
            }
          });
    }

    /** Returns null if the row is to be dropped. */
    Object @Nullable [] parse(CsvRecord row) {
      Object[] values = new Object[width];
      String fault = layout.faultOf(row);
      if (fault != null && dropsMalformed) {
        return null;
      } else if (fault != null && marksFaults) {
        return marked(values, row, "Line %d %s".formatted(row.line(), fault));
      }
      fault = null;
      for (Cell cell : layout.isRowOfNulls(row) ? List.<Cell>of() : cells) {
        String text = cell.source < row.cells().size() ? row.cells().get(cell.source) : null;
        if (text == null || (emptyIsNull && text.isEmpty())) {
          continue;
        } else if (dropsMalformed && !cell.parser.fits(text)) {
          return null;
        }
        try {
          set(values, cell.target, value(text, cell.parser));
        } catch (TextException misfit) {
          if (!marksFaults || !misfit.isOfOneValue()) {
            throw misfit;
          }
          fault = fault == null ? misfit.getMessage() : fault;
        }
      }
      return marksFaults ? marked(values, row, fault) : values;
    }

    private Object[] marked(Object[] values, CsvRecord row, @Nullable String fault) {
      set(values, recordColumn, row.text());
      set(values, faultColumn, fault);
      return values;
    }

    private static void set(@Nullable Object[] values, int index, @Nullable Object value) {
      if (index >= 0) {
        values[index] = value;
      }
    }

    private static @Nullable Object value(String text, ColumnParser parser) {
      if (parser.knowsType()) {
        return parser.parse(text);
      } else if (!isJson(parser.type())) {
        return parser.values().isNullText(text) ? null : text;
      }
      return parser.values().isNullMarker(text) ? null : JsonRewriter.rewriteCell(text, parser);
    }
  }
}
