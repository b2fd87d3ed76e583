package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.PartitionValues;
import java.net.URI;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * The text that a job is to read, and what the user has said about it.
 *
 * @param pattern the path to give Spark
 * @param folder the folder under which partitions are named, if the input is one
 * @param remarks told of each guess that the user may want to overrule
 * @param untyped told of each column that looks like numbers or dates but stays text, and of the
 *     quoted value that is the cause
 */
public record TextSource(
    SparkSession spark,
    String pattern,
    Optional<String> folder,
    TextOptions options,
    Optional<StructType> schema,
    Consumer<String> remarks,
    BiConsumer<String, String> untyped) {

  static final String LINE = "_line";

  /** Keeps Spark from taking a real name such as {@code a[1].json} for a glob. */
  public static String escapeGlob(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  /** Where times without a zone are taken to be. */
  ZoneId zone() {
    return DateTimes.zone(
        options.get("timeZone").orElse(spark.conf().get("spark.sql.session.timeZone")));
  }

  DataFrameReader reader() {
    return spark.read().options(options.all());
  }

  /** A column of lines, followed by those of the partitions. */
  Dataset<Row> lines() {
    return lines(new StructType());
  }

  Dataset<Row> lines(StructType partitions) {
    return reader().schema(with(StructType.fromDDL(LINE + " string"), partitions)).text(pattern);
  }

  /** Listed by Spark, so that options such as pathGlobFilter hold. */
  List<TextFile> files() {
    Configuration settings = spark.sessionState().newHadoopConf();
    options.all().forEach(settings::set);
    SerializableConfiguration hadoop = new SerializableConfiguration(settings);
    return Arrays.stream(lines().inputFiles())
        .sorted()
        .map(uri -> new TextFile(new Path(URI.create(uri)), hadoop))
        .toList();
  }

  /** The columns that the folders give, with any types from the user: Spark would make 7 of 007. */
  StructType partitionSchema() {
    List<StructField> declared =
        schema.stream().flatMap(all -> Arrays.stream(all.fields())).toList();
    return new StructType(
        Arrays.stream(lines().schema().fields())
            .skip(1)
            .map(
                found ->
                    declared.stream()
                        .filter(field -> field.name().equalsIgnoreCase(found.name()))
                        .findFirst()
                        .map(
                            field ->
                                DataTypes.createStructField(found.name(), field.dataType(), true))
                        .orElse(found))
            .toArray(StructField[]::new));
  }

  /** Each file's row of {@link #partitionSchema}. */
  Map<Path, Row> partitionValues() {
    return PartitionValues.of(lines(partitionSchema()));
  }

  static StructType with(StructType columns, StructType partitions) {
    return new StructType(ArrayUtils.addAll(columns.fields(), partitions.fields()));
  }

  void remarkOnText(String column, String obstacle) {
    String value = TextException.quote(obstacle);
    remarks.accept("The column '%s' is read as text, since it holds %s.".formatted(column, value));
    untyped.accept(column, value);
  }
}
