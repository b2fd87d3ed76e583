package io.sparkragged.formats.internal.parquet;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.bridge.internal.shim.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/**
 * Reads a file whose {@link NullColumns} are wanted as other types, which Spark's reader refuses.
 * They are read as they are stored, and the rows are copied into the wanted types.
 */
final class NullColumnReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Only writers that use the proleptic Gregorian calendar write such columns. */
  private static final String NO_REBASE = "CORRECTED";

  private final Function1<PartitionedFile, Iterator<InternalRow>> delegate;
  private final StructType required;
  private final StructType partitions;
  private final boolean returnsBatches;
  private final Shared<? extends Map<String, String>> properties;
  private final int batchRows;
  private final boolean offHeap;

  /** {@code hadoop} must already hold the settings that Spark's reader adds to it. */
  NullColumnReader(
      Function1<PartitionedFile, Iterator<InternalRow>> delegate,
      SparkSession spark,
      StructType required,
      StructType partitions,
      boolean returnsBatches,
      Configuration hadoop) {
    this.delegate = delegate;
    this.required = required;
    this.partitions = partitions;
    this.returnsBatches = returnsBatches;
    HashMap<String, String> all = new HashMap<>();
    hadoop.forEach(entry -> all.put(entry.getKey(), entry.getValue()));
    properties = new Shared<>(spark, all);
    batchRows = spark.sessionState().conf().parquetVectorizedReaderBatchSize();
    offHeap = spark.sessionState().conf().offHeapColumnVectorEnabled();
  }

  // A columnar scan returns batches through Spark's iterator of rows, hence the cast.
  @SuppressWarnings("unchecked")
  @Override
  public Iterator<InternalRow> apply(PartitionedFile file) {
    Configuration hadoop = new Configuration(false);
    properties.value().forEach(hadoop::set);
    StructType readable = readable(file, hadoop);
    if (readable.equals(required)) {
      return delegate.apply(file);
    }
    hadoop.set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), readable.json());
    return (Iterator<InternalRow>) (Iterator<?>) read(file, hadoop);
  }

  private StructType readable(PartitionedFile file, Configuration hadoop) {
    try {
      return NullColumns.of(
              file.toPath(), file.fileSize(), hadoop, new ParquetToSparkSchemaConverter(hadoop))
          .map(columns -> columns.retype(required, UnaryOperator.identity()))
          .orElse(required);
    } catch (Exception failure) {
      // Spark's reader will hit the same error, and will report or skip it as configured.
      return required;
    }
  }

  private Iterator<Object> read(PartitionedFile file, Configuration hadoop) {
    VectorizedParquetRecordReader reader =
        new VectorizedParquetRecordReader(
            (ZoneId) null, NO_REBASE, "UTC", NO_REBASE, "UTC", false, batchRows);
    RecordReaderIterator<Object> copies = new CopyingIterator(reader);
    boolean inUse = false;
    try {
      reader.initialize(
          new FileSplit(file.toPath(), file.start(), file.length(), new String[0]),
          new TaskAttemptContextImpl(hadoop, new TaskAttemptID()));
      reader.initBatch(partitions, file.partitionValues());
      if (returnsBatches) {
        reader.enableReturningBatches();
      }
      inUse = true;
      return copies;
    } catch (IOException | InterruptedException failure) {
      throw Scala.throwUnchecked(failure);
    } finally {
      if (!inUse) {
        copies.close();
      }
    }
  }

  private final class CopyingIterator extends RecordReaderIterator<Object> {
    private final UnaryOperator<Object> copy;
    private WritableColumnVector[] columns = {};

    CopyingIterator(VectorizedParquetRecordReader reader) {
      super(reader);
      if (returnsBatches) {
        RowToColumnConverter converter = new RowToColumnConverter(required);
        UnsafeProjection projection = UnsafeProjection.create(required);
        copy =
            batch ->
                copyOf(
                    (ColumnarBatch) batch,
                    row -> converter.convert(projection.apply(row), columns));
      } else {
        UnsafeProjection projection =
            UnsafeProjection.create(
                new StructType(ArrayUtils.addAll(required.fields(), partitions.fields())));
        copy = row -> projection.apply((InternalRow) row);
      }
    }

    @Override
    public Object next() {
      return copy.apply(super.next());
    }

    /** Spark's generated code expects the vector classes that its own reader makes. */
    private ColumnarBatch copyOf(ColumnarBatch batch, Consumer<InternalRow> append) {
      freeColumns();
      int rows = batch.numRows();
      columns =
          offHeap
              ? OffHeapColumnVector.allocateColumns(rows, required)
              : OnHeapColumnVector.allocateColumns(rows, required);
      batch.rowIterator().forEachRemaining(append);
      ColumnVector[] all = new ColumnVector[batch.numCols()];
      Arrays.setAll(all, i -> i < columns.length ? columns[i] : batch.column(i));
      return new ColumnarBatch(all, rows);
    }

    @Override
    public void close() {
      freeColumns();
      super.close();
    }

    private void freeColumns() {
      Arrays.stream(columns).forEach(WritableColumnVector::close);
      columns = new WritableColumnVector[0];
    }
  }
}
