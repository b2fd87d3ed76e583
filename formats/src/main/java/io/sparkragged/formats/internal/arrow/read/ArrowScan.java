package io.sparkragged.formats.internal.arrow.read;

import java.io.Closeable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Reads the part of a file that Spark gives to a task, as batches or as rows. */
public final class ArrowScan extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final ReadSettings settings;
  private final StructType partitionSchema;
  private final boolean columnar;
  private final Broadcast<SerializableConfiguration> hadoop;

  public ArrowScan(
      ReadSettings settings,
      StructType partitionSchema,
      boolean columnar,
      Broadcast<SerializableConfiguration> hadoop) {
    this.settings = settings;
    this.partitionSchema = partitionSchema;
    this.columnar = columnar;
    this.hadoop = hadoop;
  }

  /** A columnar scan returns batches through Spark's iterator of rows, hence the cast. */
  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> apply(PartitionedFile part) {
    List<ColumnVector> partitionValues = new ArrayList<>();
    StructType all = settings.columns();
    for (StructField field : partitionSchema.fields()) {
      ConstantColumnVector value = new ConstantColumnVector(1, field.dataType());
      ColumnVectorUtils.populate(value, part.partitionValues(), partitionValues.size());
      partitionValues.add(value);
      all = all.add(field);
    }
    UnsafeProjection toRow = columnar ? null : UnsafeProjection.create(all);
    ArrowFile file = ArrowFile.open(part.toPath(), hadoop.value().value());
    ArrowBatches batches =
        new ArrowBatches(
            file, part.start(), part.start() + part.length(), settings, partitionValues);
    Iterator<?> output = new Output(file, batches, toRow);
    return (Iterator<InternalRow>) output;
  }

  /** Spark closes it when it moves on to the next file, and when the task ends. */
  private static final class Output extends AbstractIterator<Object> implements Closeable {
    private final ArrowFile file;
    private final ArrowBatches batches;
    private final @Nullable UnsafeProjection toRow;
    private java.util.Iterator<InternalRow> rows = Collections.emptyIterator();
    private boolean closed;

    Output(ArrowFile file, ArrowBatches batches, @Nullable UnsafeProjection toRow) {
      this.file = file;
      this.batches = batches;
      this.toRow = toRow;
    }

    @Override
    public boolean hasNext() {
      if (!closed && !rows.hasNext() && !batches.hasNext()) {
        close();
      }
      return !closed;
    }

    @Override
    public Object next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      if (toRow == null) {
        return batches.next();
      }
      if (!rows.hasNext()) {
        rows = batches.next().rowIterator();
      }
      return toRow.apply(rows.next());
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        file.close();
      }
    }
  }
}
