package io.sparkragged.formats.internal.tfrecord;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.StructType;

/** Opens the files that Spark's commit protocol names, and writes a record for each row. */
final class RowWriterFactory extends OutputWriterFactory {
  private static final long serialVersionUID = 1L;
  private static final int BUFFER_BYTES = 1 << 16;

  private final boolean gzip;

  RowWriterFactory(boolean gzip) {
    this.gzip = gzip;
  }

  @Override
  public String getFileExtension(TaskAttemptContext context) {
    return gzip ? ".tfrecord.gz" : ".tfrecord";
  }

  @Override
  public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext context) {
    RowEncoder encoder = new RowEncoder(schema);
    Path file = new Path(path);
    try {
      OutputStream out = file.getFileSystem(context.getConfiguration()).create(file, false);
      return new Writer(path, encoder, gzip ? new GZIPOutputStream(out, BUFFER_BYTES) : out);
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  private static final class Writer extends OutputWriter {
    private final String path;
    private final RowEncoder encoder;
    private final OutputStream out;

    Writer(String path, RowEncoder encoder, OutputStream out) {
      this.path = path;
      this.encoder = encoder;
      this.out = new BufferedOutputStream(out, BUFFER_BYTES);
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public void write(InternalRow row) {
      try {
        encoder.write(row, out);
      } catch (IOException e) {
        throw Scala.<RuntimeException>throwUnchecked(e);
      }
    }

    @Override
    public void close() {
      try {
        out.close();
      } catch (IOException e) {
        throw Scala.<RuntimeException>throwUnchecked(e);
      }
    }
  }
}
