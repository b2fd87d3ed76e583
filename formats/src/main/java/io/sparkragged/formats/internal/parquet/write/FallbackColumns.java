package io.sparkragged.formats.internal.parquet.write;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The columns that {@link PagedColumn} does not cover, encoded by Spark a value at a time. */
final class FallbackColumns {
  /** Adding up the buffers costs about as much as writing a row. */
  private static final int ROWS_BETWEEN_SIZE_CHECKS = 16;

  private final int[] ordinals;
  private final StructField[] fields;
  private final GenericInternalRow narrowRow;
  private final ParquetWriteSupport support = new ParquetWriteSupport();
  private final MessageType narrowSchema;
  private final ParquetProperties properties;
  private final PageCompressor compressor;

  /** One for each field, so that they can go into the file between the paged columns. */
  private final Map<String, ColumnChunkPageWriteStore> pages = new HashMap<>();

  private @Nullable ColumnWriteStore encoders;
  private @Nullable RecordConsumer consumer;
  private int rows;
  private long bytes;

  FallbackColumns(
      StructType schema,
      Configuration configuration,
      ParquetProperties properties,
      PageCompressor compressor) {
    this.properties = properties;
    this.compressor = compressor;
    StructField[] all = schema.fields();
    ordinals =
        IntStream.range(0, all.length)
            .filter(ordinal -> LeafPath.of(schema, ordinal).isEmpty())
            .toArray();
    fields = Arrays.stream(ordinals).mapToObj(ordinal -> all[ordinal]).toArray(StructField[]::new);
    narrowRow = new GenericInternalRow(fields.length);
    Configuration narrow = new Configuration(configuration);
    ParquetWriteSupport.setSchema(new StructType(fields), narrow);
    narrowSchema = support.init(narrow).getSchema();
  }

  // The constructor that replaces this one is missing from parquet-java 1.13.
  @SuppressWarnings("deprecation")
  void startRowGroup() {
    if (fields.length == 0) {
      return;
    }
    for (Type field : narrowSchema.getFields()) {
      pages.put(
          field.getName(),
          new ColumnChunkPageWriteStore(
              compressor.codec(),
              new MessageType(narrowSchema.getName(), field),
              properties.getAllocator(),
              properties.getColumnIndexTruncateLength(),
              properties.getPageWriteChecksumEnabled()));
    }
    encoders =
        properties.newColumnWriteStore(
            narrowSchema, leaf -> requireNonNull(pages.get(leaf.getPath()[0])).getPageWriter(leaf));
    consumer = new ColumnIOFactory().getColumnIO(narrowSchema).getRecordWriter(encoders);
    support.prepareForWrite(consumer);
    rows = 0;
  }

  /** Adds a row, and returns about how many bytes these columns now hold. */
  long add(InternalRow row) {
    if (encoders == null) {
      return 0;
    }
    for (int i = 0; i < ordinals.length; i++) {
      int ordinal = ordinals[i];
      narrowRow.update(i, row.isNullAt(ordinal) ? null : row.get(ordinal, fields[i].dataType()));
    }
    support.write(narrowRow);
    if (rows++ % ROWS_BETWEEN_SIZE_CHECKS == 0) {
      bytes = encoders.getBufferedSize();
    }
    return bytes;
  }

  void endRowGroup() {
    if (consumer != null && encoders != null) {
      consumer.flush();
      encoders.flush();
    }
  }

  void writeTo(ParquetFileWriter file, String field) throws IOException {
    requireNonNull(pages.remove(field)).flushToFileWriter(file);
  }
}
