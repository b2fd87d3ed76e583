package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.Tasks;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Map;

/** Looks at files to infer their schema, and passes over just those that a scan would. */
public final class FileSurvey implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Enough tasks to even out files of unequal size, without a task for each small file. */
  private static final int TASKS_PER_CORE = 4;

  private final SerializableConfiguration hadoop;
  private final boolean ignoreCorrupt;
  private final boolean ignoreMissing;

  /** What some files have shown. It keeps what a damaged file showed before the damage. */
  public interface Findings extends Serializable {
    void add(Path file, long bytes, Configuration hadoop) throws IOException;
  }

  private record Entry(URI location, long bytes) implements Serializable {}

  public FileSurvey(SparkSession spark, String format, Map<String, String> given) {
    SQLConf session = spark.sessionState().conf();
    Options options = new Options(format, given);
    hadoop = new SerializableConfiguration(spark.sessionState().newHadoopConfWithOptions(given));
    ignoreCorrupt =
        options.isOn(FileSourceOptions.IGNORE_CORRUPT_FILES(), session.ignoreCorruptFiles());
    ignoreMissing =
        options.isOn(FileSourceOptions.IGNORE_MISSING_FILES(), session.ignoreMissingFiles());
  }

  public void onDriver(FileStatus file, Findings findings) {
    visit(entry(file), findings);
  }

  /** Returns the findings of consecutive runs of the files, in their order. */
  public <F extends Findings> List<F> inTasks(
      SparkSession spark, List<FileStatus> files, Function0<F> empty, Class<F> type) {
    int tasks = Math.min(files.size(), TASKS_PER_CORE * spark.sparkContext().defaultParallelism());
    long count = files.size();
    List<List<Entry>> runs =
        IntStream.range(0, tasks)
            .mapToObj(
                i -> files.subList((int) (i * count / tasks), (int) ((i + 1) * count / tasks)))
            .map(run -> run.stream().map(FileSurvey::entry).toList())
            .toList();
    try {
      return Tasks.collect(
          Tasks.spread(spark, runs),
          run -> {
            F findings = empty.call();
            run.forEach(file -> visit(file, findings));
            return findings;
          },
          type);
    } catch (Exception aborted) {
      // A file fails alike on the driver and in a task.
      throw Scala.throwUnchecked(aborted.getCause() instanceof FileException ours ? ours : aborted);
    }
  }

  private static Entry entry(FileStatus file) {
    return new Entry(file.getPath().toUri(), file.getLen());
  }

  private void visit(Entry entry, Findings findings) {
    Path file = new Path(entry.location());
    try {
      findings.add(file, entry.bytes(), hadoop.value());
    } catch (IOException | FileException failure) {
      boolean ignored =
          failure instanceof FileNotFoundException
              ? ignoreMissing
              : ignoreCorrupt && FileException.isDamage(failure);
      if (!ignored) {
        throw Scala.throwUnchecked(failure);
      }
      LoggerFactory.getLogger(FileSurvey.class)
          .warn("Schema inference skips the rest of {}: {}", file, failure.getMessage());
    }
  }
}
