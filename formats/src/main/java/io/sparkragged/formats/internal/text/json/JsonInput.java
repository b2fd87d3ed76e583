package io.sparkragged.formats.internal.text.json;

import static io.sparkragged.formats.internal.badrows.FaultColumns.FAULT;
import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.udf;

import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.text.TextChecks;
import io.sparkragged.formats.internal.text.TextFile;
import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextScan;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.ColumnParser;
import io.sparkragged.formats.internal.text.values.ColumnStats;
import io.sparkragged.formats.internal.text.values.Conversions;
import io.sparkragged.formats.internal.text.values.TableStats;
import io.sparkragged.formats.internal.text.values.TypeInference;
import io.sparkragged.formats.internal.text.values.ValueParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads JSON. {@link JsonStats} checks each file first. Spark's own reader then takes plain lines
 * of UTF-8. Any other input goes through {@link JsonFileReader} and {@code from_json}.
 */
public final class JsonInput {
  private static final String PARSED = FaultColumns.named("parsed");
  private static final String CORRUPT = FaultColumns.named("corrupt");
  private static final String CORRUPT_OPTION = "columnNameOfCorruptRecord";

  private JsonInput() {}

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source) {
    TextOptions options = source.options();
    JsonRewriter declared = source.schema().map(schema -> rewriter(source, schema)).orElse(null);
    Map<TextFile, JsonStats> files =
        TextChecks.run(
            source,
            (file, charset) -> JsonStats.of(file, charset, declared),
            JsonStats.class,
            JsonStats::addAll);
    JsonFieldStats fields = new JsonFieldStats();
    TableStats keys = new TableStats();
    for (JsonStats file : files.values()) {
      fields.addAll(file.fields);
      keys.addAll(file.dates);
    }
    JsonRewriter rewriter =
        declared == null
            ? fields.typeToRewrite("", source).map(type -> rewriter(source, type)).orElse(null)
            : files.values().stream().anyMatch(file -> file.needsRewriting) ? declared : null;
    Map<TextFile, JsonFileReader> readers = new LinkedHashMap<>();
    files.forEach(
        (file, stats) ->
            readers.put(
                file, new JsonFileReader(stats.encoding, stats.layout, stats.index, rewriter)));

    DataFrameReader spark = source.spark().read().options(sparkOptions(options));
    if (!options.marksFaults()
        && options.customLineEnd().isEmpty()
        && readers.values().stream().allMatch(JsonFileReader::isPlain)) {
      StructType schema = source.schema().orElseGet(() -> spark.json(source.pattern()).schema());
      return withDates(source, schema, keys, type -> spark.schema(type).json(source.pattern()));
    }
    Dataset<Row> records = TextScan.of(source, JsonFileReader.COLUMNS, readers);
    Dataset<String> valid =
        records.where(col(FAULT).isNull()).select(JsonFileReader.JSON).as(Encoders.STRING());
    StructType schema = source.schema().orElseGet(() -> spark.json(valid).schema());
    return withDates(source, schema, keys, type -> parsed(source, records, type));
  }

  private static JsonRewriter rewriter(TextSource source, DataType type) {
    return new JsonRewriter(
        type, source.schema().isPresent(), ValueParser.of(source.options()), source.zone());
  }

  private static Map<String, String> sparkOptions(TextOptions options) {
    Map<String, String> all = options.forRecords();
    all.putIfAbsent("mode", "FAILFAST");
    if (options.failsFast()) {
      // Spark would empty a column of the input that is called _corrupt_record.
      all.putIfAbsent(CORRUPT_OPTION, CORRUPT);
    }
    return all;
  }

  /**
   * Reads the top-level columns of dates as text, and parses them as in CSV. A declared date column
   * that holds something else is left to Spark, which also takes seconds since 1970.
   */
  private static Dataset<Row> withDates(
      TextSource source,
      StructType schema,
      TableStats keys,
      Function<StructType, Dataset<Row>> read) {
    boolean infers = source.schema().isEmpty() && source.options().flag("inferSchema").orElse(true);
    List<String> names = List.of(schema.fieldNames());
    TableStats stats = new TableStats();
    for (String key : keys.names()) {
      String name = names.contains(key) ? key : TextSource.findName(key, names).orElse(key);
      stats.column(name).addAll(keys.column(key));
    }
    ValueParser values = ValueParser.of(source.options()).withoutNullWords();
    TypeInference types = new TypeInference(source, values, stats, false);
    Map<String, UnaryOperator<Column>> dates = new LinkedHashMap<>();
    StructType asText = new StructType();
    for (StructField field : schema.fields()) {
      String name = field.name();
      ColumnStats column = stats.column(name);
      boolean isDates =
          (infers
                  ? field.dataType() instanceof StringType
                  : Conversions.isDateTime(field.dataType()))
              && column.isMostlyDates()
              && column.depth() == 0;
      if (isDates && infers && column.nullWord().isPresent()) {
        source.remarkOnText(name, column.nullWord().get());
      } else if (isDates) {
        DataType type = infers ? types.type(name) : field.dataType();
        ColumnParser parser = types.parser(name, DataTypes.createStructField(name, type, true));
        UDF1<String, Object> parse = text -> text == null ? null : parser.parse(text);
        dates.put(name, text -> udf(parse, type).apply(text));
      }
      asText = dates.containsKey(name) ? asText.add(name, "string") : asText.add(field);
    }
    return source.convert(read.apply(asText), dates);
  }

  /** Parses all the columns, so that which records are malformed does not depend on the job. */
  private static Dataset<Row> parsed(TextSource source, Dataset<Row> records, StructType schema) {
    TextOptions options = source.options();
    Column json = col(JsonFileReader.JSON);
    Map<String, Column> columns =
        source.schema().isPresent() ? new LinkedHashMap<>() : new TreeMap<>();
    for (String name : schema.fieldNames()) {
      columns.put(name, col(PARSED).getField(name).as(name));
    }
    for (String partition : FaultColumns.dropFrom(records.drop(JsonFileReader.JSON)).columns()) {
      String name = TextSource.findName(partition, List.of(schema.fieldNames())).orElse(partition);
      columns.put(name, col(quoteIdentifier(partition)).as(name));
    }
    List<Column> selected = new ArrayList<>(columns.values());
    Map<String, String> lenient = sparkOptions(options);
    lenient.put("mode", "PERMISSIVE");
    Column parsed = from_json(json, schema, sparkOptions(options));
    Dataset<Row> rows;
    if (options.marksFaults()) {
      selected.addAll(List.of(col(FaultColumns.RECORD), col(FAULT), col(FaultColumns.FILE)));
      // A bad row keeps those of its values that fit.
      rows =
          FaultColumns.attempt(records, Map.of(PARSED, parsed))
              .withColumn(PARSED, coalesce(col(PARSED), from_json(json, schema, lenient)));
    } else if (options.dropsMalformed()) {
      // from_json has no such mode.
      lenient.put(CORRUPT_OPTION, CORRUPT);
      rows =
          records
              .withColumn(PARSED, from_json(json, schema.add(CORRUPT, "string"), lenient))
              .where(col(FAULT).isNull().and(col(PARSED).getField(CORRUPT).isNull()));
    } else {
      rows = records.withColumn(PARSED, parsed);
    }
    return rows.select(selected.toArray(Column[]::new));
  }
}
