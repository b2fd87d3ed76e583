package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the record batches that start in a file split, in slices that fit the CPU cache. The slices
 * are Spark's on-heap vectors, which our operators can copy in bulk.
 */
final class ArrowBatches {
  private static final int MAX_ROWS = 4096;
  private static final int FIRST_ROWS = 64;
  private static final int SLICE_BYTES = 1 << 20;

  private final ArrowFile file;
  private final long start;
  private final long end;
  private final StructType columns;
  private final Decoders decoders;
  private final OnHeapColumnVector rows;
  private final ColumnarBatch batch;
  private @Nullable Decoder current;
  private long position;
  private int sliceRows = FIRST_ROWS;

  /** The {@code constants}, such as partition values, follow the file's columns in every batch. */
  ArrowBatches(
      ArrowFile file, long start, long end, ReadSettings settings, List<ColumnVector> constants) {
    this.file = file;
    this.start = start;
    this.end = end;
    columns = settings.columns();
    decoders = new Decoders(file, settings);
    rows = new OnHeapColumnVector(1, vectorType(columns));
    List<ColumnVector> vectors = new ArrayList<>();
    for (int i = 0; i < columns.length(); i++) {
      vectors.add(rows.getChild(i));
    }
    vectors.addAll(constants);
    batch = new ColumnarBatch(vectors.toArray(ColumnVector[]::new));
  }

  /** Does not overwrite the slice that was returned last. */
  boolean hasNext() {
    while (current == null || position == current.node.length()) {
      // Release this batch's buffers before the next batch is decompressed.
      current = null;
      ColumnData next = file.nextBatch(start, end);
      if (next == null) {
        return false;
      }
      current = decoders.create(next, columns);
      position = 0;
    }
    return true;
  }

  /** Returns the next slice, overwriting the previous one. Call {@link #hasNext} first. */
  ColumnarBatch next() {
    Decoder decoder = Objects.requireNonNull(current);
    int count = (int) Math.min(sliceRows, decoder.node.length() - position);
    double bytes = decoder.bytes(position, position + count);
    while (bytes > SLICE_BYTES && count > 1) {
      count /= 2;
      sliceRows = count;
      bytes = decoder.bytes(position, position + count);
    }
    if (bytes > FileInput.MAX_ARRAY_BYTES) {
      throw file.source()
          .refused(
              decoder.node.offset(),
              "row %d of the batch would take %d bytes; the most is %d"
                  .formatted(position, (long) bytes, FileInput.MAX_ARRAY_BYTES));
    }
    if (bytes < SLICE_BYTES / 3.0 && count == sliceRows) {
      sliceRows = Math.min(MAX_ROWS, 2 * sliceRows);
    }
    rows.reset();
    decoder.decode(rows, 0, position, count);
    position += count;
    batch.setNumRows(count);
    return batch;
  }

  /** Spark has no vector for the null type, but one of any type can hold NULLs. */
  private static DataType vectorType(DataType declared) {
    DataType type = StoredTypes.underlying(declared);
    if (type instanceof ArrayType array) {
      return DataTypes.createArrayType(vectorType(array.elementType()));
    } else if (type instanceof MapType map) {
      return DataTypes.createMapType(vectorType(map.keyType()), vectorType(map.valueType()));
    } else if (type instanceof StructType struct) {
      return new StructType(
          Arrays.stream(struct.fields())
              .map(
                  field ->
                      DataTypes.createStructField(field.name(), vectorType(field.dataType()), true))
              .toArray(StructField[]::new));
    }
    return type instanceof NullType ? DataTypes.BooleanType : type;
  }
}
