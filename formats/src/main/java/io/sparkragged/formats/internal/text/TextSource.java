package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * The text that a job is to read, and what the user has said about it.
 *
 * @param pattern the path to give Spark
 * @param remarks told of each guess that the user may want to overrule
 * @param untyped told of each column that looks like numbers or dates but stays text, and of the
 *     quoted value that is the cause
 */
public record TextSource(
    SparkSession spark,
    String pattern,
    TextOptions options,
    Optional<StructType> schema,
    Consumer<String> remarks,
    BiConsumer<String, String> untyped) {

  /** Keeps Spark from taking a real name such as {@code a[1].json} for a glob. */
  public static String escapeGlob(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** Finds a column's name among others, in any letter case. */
  public static Optional<String> findName(String name, List<String> names) {
    return names.stream().filter(name.strip()::equalsIgnoreCase).findFirst();
  }

  /** The zone of times that name none. */
  public ZoneId zone() {
    return TextOptions.zone(
        options.get("timeZone").orElse(spark.conf().get("spark.sql.session.timeZone")));
  }

  /** The columns that the folders give, with any types from the user: Spark would make 7 of 007. */
  public StructType partitionSchema() {
    StructType partitions = new StructType();
    for (StructField found : index(partitions).partitionSchema().fields()) {
      DataType type = declared(found.name()).orElse(found).dataType();
      partitions = partitions.add(found.name(), type);
    }
    return partitions;
  }

  /** The column of {@code --schema} that has this name, in any letter case. */
  public Optional<StructField> declared(String name) {
    return schema.stream()
        .flatMap(all -> Arrays.stream(all.fields()))
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findFirst();
  }

  /**
   * Replaces columns with the results of conversions that may fail. Under {@code --bad-rows} a
   * failure makes the row bad, and only bad rows keep their text.
   */
  public Dataset<Row> convert(Dataset<Row> rows, Map<String, UnaryOperator<Column>> conversions) {
    Map<String, Column> values = new LinkedHashMap<>();
    conversions.forEach((name, how) -> values.put(name, how.apply(col(quoteIdentifier(name)))));
    if (!options.marksFaults()) {
      return rows.withColumns(values);
    }
    Column record = when(col(FaultColumns.FAULT).isNotNull(), col(FaultColumns.RECORD));
    return (values.isEmpty() ? rows : FaultColumns.attempt(rows, values))
        .withColumn(FaultColumns.RECORD, record);
  }

  public void remark(String message) {
    remarks.accept(message);
  }

  /** Says that a column stays text because of this value. */
  public void remarkOnText(String column, String cause) {
    String value = TextException.quote(cause);
    remark("The column '%s' is read as text, since it holds %s.".formatted(column, value));
    untyped.accept(column, value);
  }

  /** The files, in the order of their paths. */
  List<TextFile> files() {
    Configuration settings = spark.sessionState().newHadoopConf();
    options.all().forEach(settings::set);
    SerializableConfiguration hadoop = new SerializableConfiguration(settings);
    return Scala.<PartitionDirectory>list(
            index(new StructType()).listFiles(Scala.seq(List.of()), Scala.seq(List.of())))
        .stream()
        .flatMap(partition -> Scala.<FileStatusWithMetadata>list(partition.files()).stream())
        .map(file -> new TextFile(file.getPath(), file.getLen(), 0, file.getLen(), options, hadoop))
        .sorted(Comparator.comparing(file -> file.path().toUri().toString()))
        .toList();
  }

  /** Has Spark list the files, so that options such as pathGlobFilter hold. */
  FileIndex index(StructType partitions) {
    StructField line = DataTypes.createStructField("_line", DataTypes.StringType, true);
    StructType columns = new StructType(ArrayUtils.insert(0, partitions.fields(), line));
    Dataset<Row> lines = spark.read().options(options.all()).schema(columns).text(pattern);
    LogicalRelation scan = (LogicalRelation) lines.queryExecution().analyzed();
    return ((HadoopFsRelation) scan.relation()).location();
  }
}
