package io.sparkragged.formats.internal.parquet;

import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.parquet.read.SplitStreams;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.SpecificParquetRecordReaderBase;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import scala.Option;

/** Starts Spark's reader of batches on a footer of ours, with pages that it can decode. */
final class PlainRecordReader {
  private PlainRecordReader() {}

  static void initialize(
      VectorizedParquetRecordReader reader,
      PartitionedFile file,
      ParquetMetadata footer,
      Configuration hadoop)
      throws IOException {
    // Spark 4.1 and later take the open file with the footer.
    Method initialize =
        Arrays.stream(VectorizedParquetRecordReader.class.getMethods())
            .filter(method -> method.getName().equals("initialize"))
            .filter(method -> List.of(method.getParameterTypes()).contains(Option.class))
            .max(Comparator.comparingInt(Method::getParameterCount))
            .orElseThrow();
    List<Object> arguments = new ArrayList<>();
    arguments.add(new FileSplit(file.toPath(), file.start(), file.length(), new String[0]));
    arguments.add(new TaskAttemptContextImpl(hadoop, new TaskAttemptID()));
    if (initialize.getParameterCount() > 3) {
      HadoopInputFile input = HadoopInputFile.fromPath(file.toPath(), hadoop);
      arguments.addAll(List.of(Option.apply(input), Option.apply(input.newStream())));
    }
    arguments.add(Option.apply(footer));
    try {
      call(initialize, reader, arguments.toArray());
      joinSplitStreams(reader);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot start Spark's Parquet reader", e);
    }
  }

  /** The interface that gives Spark its row groups is not public, hence the proxy. */
  private static void joinSplitStreams(VectorizedParquetRecordReader reader)
      throws ReflectiveOperationException {
    Field field = SpecificParquetRecordReaderBase.class.getDeclaredField("reader");
    field.setAccessible(true);
    Object rowGroups = field.get(reader);
    InvocationHandler joining =
        (proxy, method, arguments) -> {
          Object result = call(method, rowGroups, arguments);
          return result instanceof PageReadStore pages ? new SplitStreams(pages) : result;
        };
    Class<?> type = field.getType();
    field.set(
        reader, Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, joining));
  }

  private static Object call(Method method, Object target, Object[] arguments)
      throws IllegalAccessException {
    try {
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw Scala.throwUnchecked(Objects.requireNonNull(failure.getCause()));
    }
  }
}
