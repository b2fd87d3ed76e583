package io.sparkragged.internal.text;

import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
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

  /** Keeps Spark from taking a real name such as {@code a[1].json} for a glob. */
  public static String escapeGlob(String path) {
    return path.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0");
  }

  DataFrameReader reader() {
    return spark.read().options(options.all());
  }

  /** A column of lines, followed by those of the partitions. */
  Dataset<Row> lines() {
    return reader().schema("_line string").text(pattern);
  }

  /** Listed by Spark, so that options such as pathGlobFilter hold. */
  List<TextFile> files() {
    SerializableConfiguration hadoop =
        new SerializableConfiguration(spark.sparkContext().hadoopConfiguration());
    return Arrays.stream(lines().inputFiles())
        .sorted()
        .map(uri -> new TextFile(new Path(URI.create(uri)), hadoop))
        .toList();
  }

  /** The names of the columns that the folders give. */
  List<String> partitions() {
    return Arrays.stream(lines().columns()).skip(1).toList();
  }

  void remarkOnText(String column, String obstacle) {
    String value = TextException.quote(obstacle);
    remarks.accept("The column '%s' is read as text, since it holds %s.".formatted(column, value));
    untyped.accept(column, value);
  }

  void remarkOnEncoding(TextFile file, String encoding) {
    if (options.encoding().isEmpty() && encoding.equals(Encodings.WESTERN.name())) {
      remarks.accept(
          "%s is not UTF-8 and is read as %s; --read-option encoding=NAME sets another."
              .formatted(file, encoding));
    }
  }
}
