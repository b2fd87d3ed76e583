package io.sparkragged.formats.internal.parquet.write;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.api.WriteSupport.WriteContext;
import org.apache.parquet.hadoop.codec.CodecConfig;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes one Parquet file, with the schema and footer metadata that Spark would give it. */
final class PagedWriter extends OutputWriter {
  /** The open writers of this JVM, which share the heap by writing smaller row groups. */
  private static final AtomicInteger OPEN_WRITERS = new AtomicInteger();

  private final String path;
  private final StructType schema;
  private final WriteSettings settings;
  private final WriteContext footer;
  private final FallbackColumns fallbackColumns;
  private final PageCompressor compressor;
  private final Output output;
  private final long heapBytes;

  private @Nullable RowGroup rowGroup;
  private long rowGroupBytes;
  private boolean failed;
  private boolean closed;

  PagedWriter(String path, StructType schema, TaskAttemptContext context) throws IOException {
    Configuration configuration = context.getConfiguration();
    this.path = path;
    this.schema = schema;
    settings = WriteSettings.of(configuration);
    heapBytes = (long) (Runtime.getRuntime().maxMemory() * (double) settings.heapFraction());
    footer = new ParquetWriteSupport().init(configuration);
    compressor = new PageCompressor(CodecConfig.from(context).getCodec(), configuration);
    fallbackColumns = new FallbackColumns(schema, configuration, settings.properties(), compressor);
    output = new Output(new Path(path), configuration, footer.getSchema(), settings);
    output.start();
    OPEN_WRITERS.incrementAndGet();
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public void write(InternalRow row) {
    // Stays set if anything is thrown, since the columns may then disagree on the rows.
    failed = true;
    try {
      RowGroup group = rowGroup == null ? startRowGroup() : rowGroup;
      long bytes = group.add(row);
      // Row groups shrink when the open writers exceed their share of the heap, down to 1 MiB.
      boolean overHeapShare = bytes > 1 << 20 && bytes * OPEN_WRITERS.get() > heapBytes;
      if (bytes >= rowGroupBytes || group.rows() >= settings.rowGroupRows() || overHeapShare) {
        endRowGroup();
      }
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
    failed = false;
  }

  private RowGroup startRowGroup() throws IOException {
    rowGroupBytes = Math.min(settings.rowGroupBytes(), output.getNextRowGroupSize());
    rowGroup =
        new RowGroup(
            schema, footer.getSchema(), settings.properties(), compressor, fallbackColumns);
    return rowGroup;
  }

  private void endRowGroup() throws IOException {
    if (rowGroup != null) {
      rowGroup.writeTo(output);
      rowGroup = null;
    }
  }

  /** Spark also calls this to abort. A file that failed gets no footer, so nothing can read it. */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (Closeable stream = output.stream()) {
      if (!failed) {
        endRowGroup();
        output.end(footer.getExtraMetaData());
      }
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    } finally {
      rowGroup = null;
      OPEN_WRITERS.decrementAndGet();
      compressor.release();
    }
  }

  /** Before 1.14, parquet-java can close a file only by finishing it. */
  private static final class Output extends ParquetFileWriter {
    private boolean ended;

    Output(Path path, Configuration configuration, MessageType schema, WriteSettings settings)
        throws IOException {
      super(
          HadoopOutputFile.fromPath(path, configuration),
          schema,
          Mode.CREATE,
          settings.rowGroupBytes(),
          settings.maxPaddingBytes(),
          settings.properties().getColumnIndexTruncateLength(),
          settings.properties().getStatisticsTruncateLength(),
          settings.properties().getPageWriteChecksumEnabled());
    }

    @Override
    public void end(Map<String, String> metadata) throws IOException {
      super.end(metadata);
      ended = true;
    }

    Closeable stream() {
      return () -> {
        if (!ended) {
          out.close();
        }
      };
    }
  }
}
