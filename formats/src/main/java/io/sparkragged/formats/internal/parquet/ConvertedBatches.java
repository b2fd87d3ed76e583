package io.sparkragged.formats.internal.parquet;

import java.io.Closeable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** The batches of Spark's reader, with some columns converted and the others handed on. */
final class ConvertedBatches extends AbstractIterator<Object> implements Closeable {
  /**
   * How the wanted columns come about.
   *
   * @param read the columns to ask of Spark's reader
   */
  record Plan(StructType read, List<Output> outputs) {
    static Plan of(
        StructType required, StoredColumn file, boolean caseSensitive, LeafConversions leaves) {
      Map<String, StructField> read =
          new TreeMap<>(
              caseSensitive ? Comparator.<String>naturalOrder() : String.CASE_INSENSITIVE_ORDER);
      List<StructField> inOrder = new ArrayList<>();
      List<Output> outputs = new ArrayList<>();
      for (StructField field : required.fields()) {
        Optional<String> time =
            leaves
                .nanoseconds()
                .timeOf(field.name())
                .filter(name -> file.hasNanoseconds(name, caseSensitive));
        String name = time.orElse(field.name());
        StoredColumn stored = file.field(name, caseSensitive).orElse(null);
        Conversion conversion =
            time.isPresent()
                ? LeafConversions.remainders(Objects.requireNonNull(stored))
                : Conversion.of(field.dataType(), stored, name, caseSensitive, leaves);
        StructField source =
            new StructField(
                name,
                conversion.read(),
                field.nullable(),
                stored == null || !conversion.changesType() ? field.metadata() : Metadata.empty());
        if (read.putIfAbsent(name, source) == null) {
          inOrder.add(source);
        }
        outputs.add(new Output(inOrder.indexOf(read.get(name)), conversion));
      }
      return new Plan(new StructType(inOrder.toArray(StructField[]::new)), outputs);
    }
  }

  /** A wanted column, and its place among those that are read. */
  record Output(int source, Conversion conversion) {}

  private final RecordReaderIterator<Object> batches;
  private final Plan plan;
  private final Map<Integer, WritableColumnVector> converted = new HashMap<>();
  private @Nullable ColumnarBatch ready;

  ConvertedBatches(VectorizedParquetRecordReader reader, Plan plan, boolean offHeap) {
    batches = new RecordReaderIterator<>(reader);
    this.plan = plan;
    for (int i = 0; i < plan.outputs.size(); i++) {
      Conversion conversion = plan.outputs.get(i).conversion;
      if (conversion.changesType()) {
        // Spark's generated code expects the vector classes that its own reader makes.
        DataType type = conversion.wanted();
        converted.put(
            i, offHeap ? new OffHeapColumnVector(1, type) : new OnHeapColumnVector(1, type));
      }
    }
  }

  @Override
  public boolean hasNext() {
    if (ready == null && batches.hasNext()) {
      ready = convert((ColumnarBatch) batches.next());
    }
    return ready != null;
  }

  @Override
  public ColumnarBatch next() {
    ColumnarBatch batch = hasNext() ? ready : null;
    if (batch == null) {
      throw new NoSuchElementException();
    }
    ready = null;
    return batch;
  }

  private ColumnarBatch convert(ColumnarBatch batch) {
    int outputs = plan.outputs.size();
    int added = outputs - plan.read.length();
    ColumnVector[] columns = new ColumnVector[batch.numCols() + added];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = batch.column(i < outputs ? plan.outputs.get(i).source : i - added);
      WritableColumnVector target = converted.get(i);
      if (target != null) {
        target.reset();
        plan.outputs
            .get(i)
            .conversion
            .copy((WritableColumnVector) columns[i], target, batch.numRows());
        columns[i] = target;
      }
    }
    return new ColumnarBatch(columns, batch.numRows());
  }

  Iterator<Object> asRows(StructType schema) {
    return new Rows(UnsafeProjection.create(schema));
  }

  @Override
  public void close() {
    converted.values().forEach(WritableColumnVector::close);
    converted.clear();
    batches.close();
  }

  private final class Rows extends AbstractIterator<Object> implements Closeable {
    private final UnsafeProjection projection;
    private java.util.Iterator<InternalRow> rows = Collections.emptyIterator();

    Rows(UnsafeProjection projection) {
      this.projection = projection;
    }

    @Override
    public boolean hasNext() {
      while (!rows.hasNext() && ConvertedBatches.this.hasNext()) {
        rows = ConvertedBatches.this.next().rowIterator();
      }
      return rows.hasNext();
    }

    @Override
    public Object next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      return projection.apply(rows.next());
    }

    @Override
    public void close() {
      ConvertedBatches.this.close();
    }
  }
}
