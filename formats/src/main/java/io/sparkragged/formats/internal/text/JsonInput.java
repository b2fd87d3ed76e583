package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;
import static org.apache.spark.sql.functions.udf;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.Tasks;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Reads JSON: lines of UTF-8 with Spark's reader as they are, and the rest after {@link
 * JsonRecords}, {@link JsonFitter} or both.
 */
public final class JsonInput {
  private static final String PARSED = FaultColumns.named("parsed");
  private static final String FITTED = FaultColumns.named("fitted");

  private JsonInput() {}

  /** The rows, which have no columns if all files are empty and there is no schema. */
  public static Dataset<Row> read(TextSource source) throws IOException {
    Optional<Dataset<Row>> records = prepared(source);
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.put("mode", "FAILFAST");
    if (source.options().failsFast()) {
      // Spark would empty a column that has its usual name for this.
      options.put("columnNameOfCorruptRecord", FaultColumns.named("corrupt"));
    }
    options.putAll(source.options().all());
    if (records.isPresent()) {
      options.keySet().removeIf(name -> name.matches("(?i)encoding|charset|multiLine"));
    }
    Function<Optional<StructType>, Dataset<Row>> read =
        schema -> {
          DataFrameReader reader = source.spark().read().options(options);
          schema.ifPresent(reader::schema);
          return records
              .map(all -> all.where(col(FaultColumns.FAULT).isNull()).select(FITTED))
              .map(sound -> reader.json(sound.as(Encoders.STRING())))
              .orElseGet(() -> reader.json(source.pattern()));
        };
    if (!source.options().marksFaults()) {
      return JsonDates.typed(source, read);
    }
    Dataset<Row> texts = records.orElseGet(() -> fitted(source, lines(source), Optional.empty()));
    return JsonDates.typed(source, read.andThen(rows -> parsed(texts, rows.schema(), options)))
        .withColumn(
            FaultColumns.RECORD,
            when(col(FaultColumns.FAULT).isNotNull(), col(FaultColumns.RECORD)));
  }

  /** Does what Spark's reader would, whose own record of a fault depends on the columns in use. */
  private static Dataset<Row> parsed(
      Dataset<Row> texts, StructType schema, Map<String, String> options) {
    List<String> partitions = List.of(FaultColumns.dropFrom(texts).columns());
    StructType fields = new StructType();
    List<Column> columns = new ArrayList<>();
    for (StructField field : schema.fields()) {
      Optional<String> partition = Headers.find(field.name(), partitions);
      fields = partition.isPresent() ? fields : fields.add(field);
      columns.add(
          partition
              .map(name -> col(quoteIdentifier(name)))
              .orElse(col(PARSED).getField(field.name()))
              .as(field.name()));
    }
    columns.addAll(
        List.of(col(FaultColumns.RECORD), col(FaultColumns.FAULT), col(FaultColumns.FILE)));
    Map<String, String> lenient = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    lenient.putAll(options);
    lenient.put("mode", "PERMISSIVE");
    // A bad row keeps those of its values that fit.
    Column fitting = from_json(col(FITTED), fields, lenient);
    return FaultColumns.attempt(texts, Map.of(PARSED, from_json(col(FITTED), fields, options)))
        .withColumn(PARSED, coalesce(col(PARSED), fitting))
        .select(columns.toArray(Column[]::new));
  }

  /** The columns of {@link #records}, and those of the partitions. */
  private static Dataset<Row> lines(TextSource source) {
    return FaultColumns.addTo(source.lines(source.partitionSchema()))
        .withColumn(FaultColumns.RECORD, col(TextSource.LINE))
        .drop(TextSource.LINE)
        .where(col(FaultColumns.RECORD).rlike("\\S"));
  }

  /** The rows of {@link #fitted}, unless Spark can read the files as they are. */
  private static Optional<Dataset<Row>> prepared(TextSource source) throws IOException {
    TextOptions options = source.options();
    List<TextFile> files = source.files();
    boolean isUtf8 =
        options.encoding().orElse(StandardCharsets.UTF_8).equals(StandardCharsets.UTF_8);
    if (mayBeLines(source, files)) {
      if (isUtf8) {
        JsonSurvey survey = JsonSurvey.of(source, source.lines());
        if (!survey.decodable && !options.failsFast()) {
          Encodings.check(source);
        }
        if (survey.whole || !options.failsFast()) {
          return survey
              .fitter(source)
              .map(fitter -> fitted(source, withPartitions(lines(source)), Optional.of(fitter)));
        }
      } else if (!options.failsFast()) {
        Encodings.check(source);
        return Optional.empty();
      }
    }
    Dataset<Row> records = records(source, files);
    Optional<JsonFitter> fitter =
        source.schema().isPresent()
            ? Optional.of(JsonSurvey.fitter(source, source.schema().get()))
            : JsonSurvey.of(source, records.where(col(FaultColumns.FAULT).isNull())).fitter(source);
    return Optional.of(fitted(source, records, fitter));
  }

  /** Adds the text that Spark is to parse, and deals with a record's fault as the options say. */
  private static Dataset<Row> fitted(
      TextSource source, Dataset<Row> records, Optional<JsonFitter> optionalFitter) {
    if (optionalFitter.isEmpty()) {
      return records.withColumn(FITTED, col(FaultColumns.RECORD));
    }
    JsonFitter fitter = optionalFitter.get();
    TextOptions options = source.options();
    UDF1<String, Row> fit =
        record -> {
          JsonFitter.Fitted fitted = fitter.fit(record, "");
          if (fitted.fault() != null && options.failsFast() && !options.marksFaults()) {
            throw TextException.ofOneValue(fitted.fault());
          }
          return RowFactory.create(fitted.json(), fitted.fault());
        };
    Dataset<Row> both =
        records.withColumn(
            FITTED,
            udf(fit, StructType.fromDDL("json string, fault string"))
                .apply(col(FaultColumns.RECORD)));
    if (options.marksFaults() || options.dropsMalformed()) {
      both =
          both.withColumn(
              FaultColumns.FAULT, coalesce(col(FaultColumns.FAULT), col(FITTED).getField("fault")));
    }
    return both.withColumn(FITTED, col(FITTED).getField("json"));
  }

  /** Moves the partitions' values into the records, where {@link #records} has them too. */
  private static Dataset<Row> withPartitions(Dataset<Row> lines) {
    String[] partitions = FaultColumns.dropFrom(lines).columns();
    if (partitions.length == 0) {
      return lines;
    }
    Column[] values =
        Arrays.stream(partitions).map(name -> col(quoteIdentifier(name))).toArray(Column[]::new);
    UDF2<String, String, String> merge = JsonDocument::merge;
    return lines
        .withColumn(
            FaultColumns.RECORD,
            udf(merge, DataTypes.StringType)
                .apply(col(FaultColumns.RECORD), to_json(struct(values))))
        .drop(partitions);
  }

  private static boolean mayBeLines(TextSource source, List<TextFile> files) throws IOException {
    TextOptions options = source.options();
    if (options.flag("multiLine").orElse(false)
        || (!files.isEmpty() && !JsonLines.mayBeLines(files.get(0)))) {
      return false;
    }
    int limit = options.longestRecord();
    return !options.failsFast()
        || Tasks.spread(source.spark(), files)
                .filter(file -> JsonLines.hasLongerLine(file, limit))
                .count()
            == 0;
  }

  /** Rows of {@link TextRecords#SCHEMA}, whose objects hold their partitions' values too. */
  private static Dataset<Row> records(TextSource source, List<TextFile> files) {
    TextOptions options = source.options();
    List<JsonDocument> documents =
        Tasks.collect(
            Tasks.spread(source.spark(), files),
            file -> JsonDocument.checked(file, options),
            JsonDocument.class);
    Map<Path, String> partitions = new HashMap<>();
    source.partitionValues().forEach((file, values) -> partitions.put(file, values.json()));
    JavaRDD<Row> records =
        Tasks.spread(source.spark(), documents)
            .flatMap(
                document ->
                    document.records(
                        options,
                        partitions.getOrDefault(
                            new Path(document.file().uri()), JsonDocument.NO_PARTITIONS)));
    return source.spark().createDataFrame(records, TextRecords.SCHEMA);
  }
}
