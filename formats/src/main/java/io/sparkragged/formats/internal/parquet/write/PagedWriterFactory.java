package io.sparkragged.formats.internal.parquet.write;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/** Picks the writer for each file: the paged one if it can write what was asked, else Spark's. */
public final class PagedWriterFactory extends OutputWriterFactory {
  private static final long serialVersionUID = 1L;

  private final OutputWriterFactory sparkFactory;

  /** Wraps Spark's factory. Creating that factory puts the schema and settings into the job. */
  public PagedWriterFactory(OutputWriterFactory sparkFactory) {
    this.sparkFactory = sparkFactory;
  }

  @Override
  public String getFileExtension(TaskAttemptContext context) {
    return sparkFactory.getFileExtension(context);
  }

  @Override
  public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext context) {
    if (!supports(schema) || !WriteSettings.areSupported(context.getConfiguration())) {
      return sparkFactory.newInstance(path, schema, context);
    }
    try {
      return new PagedWriter(path, schema, context);
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  private static boolean supports(StructType schema) {
    // Values are copied as they lie in memory, and Parquet is little-endian.
    return ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        && IntStream.range(0, schema.length()).anyMatch(i -> !LeafPath.of(schema, i).isEmpty())
        // Spark works out a variant's Parquet schema from the first rows of each file.
        && !schema.existsRecursively(type -> type.typeName().equals("variant"));
  }
}
