package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** Gathers rows into record batches of a bounded size, and writes them to one file. */
final class ArrowOutputWriter extends OutputWriter {
  private static final long BATCH_BYTES = 8L << 20;

  private final String path;
  private final int batchRows;
  private final Workspace workspace = new Workspace();
  private final List<ColumnWriter> columns = new ArrayList<>();
  private final VectorSchemaRoot batch;
  private final WritableByteChannel file;
  private final ArrowFileWriter writer;
  private int rows;

  /** After a failure the columns may differ in length, and Spark still closes the writer. */
  private boolean intact = true;

  ArrowOutputWriter(
      String path,
      StructType schema,
      Map<String, List<Integer>> shapes,
      @Nullable Codec codec,
      int batchRows,
      Configuration hadoop)
      throws IOException {
    this.path = path;
    this.batchRows = batchRows;
    Workspace memory = workspace;
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> memory.close());
    for (StructField field : schema.fields()) {
      columns.add(new ColumnWriter(field, shapes.getOrDefault(field.name(), List.of()), workspace));
    }
    Schema fields = new Schema(columns.stream().map(ColumnWriter::field).toList());
    batch = new VectorSchemaRoot(fields, columns.stream().map(ColumnWriter::vector).toList(), 0);
    Path target = new Path(path);
    file = Channels.newChannel(target.getFileSystem(hadoop).create(target, false));
    BufferEncoder encoder = new BufferEncoder(codec);
    writer =
        new ArrowFileWriter(
            batch, null, file, Map.of(), IpcOption.DEFAULT, encoder, encoder.getCodecType());
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public void write(InternalRow row) {
    intact = false;
    long bytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).append(row, i);
      bytes += columns.get(i).bytes();
    }
    if (++rows == batchRows || bytes >= BATCH_BYTES) {
      try {
        flush();
      } catch (IOException e) {
        throw Scala.<RuntimeException>throwUnchecked(e);
      }
    }
    intact = true;
  }

  @Override
  public void close() {
    try (workspace;
        file) {
      if (intact) {
        intact = false;
        flush();
        writer.end();
      }
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  private void flush() throws IOException {
    if (rows > 0) {
      columns.forEach(ColumnWriter::finish);
      batch.setRowCount(rows);
      writer.writeBatch();
      rows = 0;
    }
  }
}
