package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.functions.input_file_name;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.JavaFileFormat;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.io.IOException;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/**
 * The second pass over an input: a file scan in which each file has a reader of its own. Splits,
 * partition columns, column pruning and {@code input_file_name()} are Spark's.
 */
public final class TextScan extends JavaFileFormat {
  /** Reads one file, in the way that the first pass found. */
  public interface FileReader extends Serializable {
    String encoding();

    /** Whether any range of the file's lines can be read without the others. */
    boolean isSplittable();

    /** Supplies each row's values for these columns, as Java objects, and then null. */
    IOSupplier<Object[]> rows(TextFile file, Reader text, List<String> columns) throws IOException;
  }

  private record Entry(TextFile file, FileReader reader) implements Serializable {}

  private final Shared<HashMap<Path, Entry>> files;

  private TextScan(SparkSession spark, Map<Path, Entry> files) {
    this.files = new Shared<>(spark, new HashMap<>(files));
  }

  /**
   * Returns these columns and those of the partitions, and under {@code --bad-rows} {@link
   * FaultColumns#FILE}. Each encoding has a scan. A file without a reader has no rows.
   */
  public static Dataset<Row> of(
      TextSource source, StructType columns, Map<TextFile, ? extends FileReader> readers) {
    Map<String, Map<Path, Entry>> byEncoding = new LinkedHashMap<>();
    readers.forEach(
        (file, reader) ->
            byEncoding
                .computeIfAbsent(reader.encoding(), unused -> new HashMap<>())
                .put(file.path(), new Entry(file, reader)));
    return byEncoding.values().stream()
        .map(files -> new TextScan(source.spark(), files).rows(source, columns))
        .reduce(Dataset::union)
        .orElseThrow();
  }

  private Dataset<Row> rows(TextSource source, StructType columns) {
    FileIndex index = source.index(source.partitionSchema());
    // Under ignoreCorruptFiles, one bad value would make Spark skip the rest of its file. The id
    // keeps Spark from reusing one scan for another that has different readers.
    Map<String, String> options = Map.of("ignoreCorruptFiles", "false", "id", "" + files.id());
    HadoopFsRelation relation =
        new HadoopFsRelation(
            index,
            index.partitionSchema(),
            columns,
            Option.empty(),
            this,
            Scala.map(options),
            source.spark());
    Dataset<Row> rows = source.spark().baseRelationToDataFrame(relation);
    return source.options().marksFaults()
        ? rows.withColumn(FaultColumns.FILE, input_file_name())
        : rows;
  }

  @Override
  public String shortName() {
    return "ragged-text";
  }

  @Override
  public boolean isSplitable(
      SparkSession spark, scala.collection.immutable.Map<String, String> options, Path path) {
    Entry entry = files.value().get(path);
    return entry != null
        && entry.reader().isSplittable()
        && entry.file().canSplit(Charset.forName(entry.reader().encoding()));
  }

  @Override
  protected Option<StructType> schemaOf(
      SparkSession spark,
      scala.collection.immutable.Map<String, String> options,
      List<FileStatus> all) {
    return Option.empty();
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark,
      Job job,
      scala.collection.immutable.Map<String, String> options,
      StructType schema) {
    throw new UnsupportedOperationException("Text is written by Spark's own formats");
  }

  @Override
  protected Function1<PartitionedFile, Iterator<InternalRow>> rowReader(
      SparkSession spark,
      StructType all,
      StructType required,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    return new Opener(files, required);
  }

  private record Opener(Shared<HashMap<Path, Entry>> files, StructType columns)
      implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
    @Override
    public Iterator<InternalRow> apply(PartitionedFile split) {
      Entry entry = files.value().get(split.toPath());
      if (entry == null) {
        return Scala.<InternalRow>seq(List.of()).iterator();
      }
      TextFile part = entry.file().part(split.start(), split.start() + split.length());
      Charset charset = Charset.forName(entry.reader().encoding());
      try {
        Reader text = Encodings.decode(part, charset, part.options().marksFaults());
        TaskContext.get()
            .addTaskCompletionListener((TaskCompletionListener) task -> IOUtils.closeStream(text));
        IOSupplier<Object[]> rows = entry.reader().rows(part, text, List.of(columns.fieldNames()));
        Function1<Object, Object> toSpark =
            CatalystTypeConverters.createToCatalystConverter(columns);
        return new AbstractIterator<InternalRow>() {
          private Object @Nullable [] values;
          private boolean isFinished;

          @Override
          public boolean hasNext() {
            if (values == null && !isFinished) {
              values = Uncheck.get(rows);
              isFinished = values == null;
              if (isFinished) {
                // A task may read many files before it ends.
                IOUtils.closeStream(text);
              }
            }
            return !isFinished;
          }

          @Override
          public InternalRow next() {
            if (!hasNext()) {
              throw new NoSuchElementException();
            }
            Row row = RowFactory.create(values);
            values = null;
            return (InternalRow) toSpark.apply(row);
          }
        };
      } catch (IOException failure) {
        throw Scala.throwUnchecked(failure);
      }
    }
  }
}
