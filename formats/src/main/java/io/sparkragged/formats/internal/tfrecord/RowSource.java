package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Makes a row of each record. */
interface RowSource {
  /** Moves to the next record, or returns false after the last. */
  boolean advance(RecordReader records);

  InternalRow row();

  /** Fails on a bad record. */
  record Strict(RowDecoder decoder) implements RowSource {
    @Override
    public boolean advance(RecordReader records) {
      return records.next(decoder::decode);
    }

    @Override
    public InternalRow row() {
      return decoder.row();
    }
  }

  /**
   * Turns a bad record into a row of NULLs with the reason and the record's bytes. It decodes all
   * features of the schema, so that which records are bad does not depend on the query.
   */
  final class Permissive implements RowSource {
    private final StructField[] required;
    private final int[] ordinals;
    private final RowDecoder decoder;
    private final TfRecordOptions options;
    private final GenericInternalRow row;

    Permissive(
        StructType all, StructType required, boolean caseSensitive, TfRecordOptions options) {
      Map<String, DataType> added = new HashMap<>();
      added.put(options.recordColumn(), DataTypes.BinaryType);
      added.put(options.reasonColumn(), DataTypes.StringType);
      added.remove("");
      added.forEach(
          (name, type) -> {
            if (!List.of(all.fieldNames()).contains(name)
                || !all.apply(name).dataType().equals(type)) {
              throw new TfRecordException(
                  "the schema must have the column '%s' as %s, for bad records"
                      .formatted(name, type.catalogString()));
            }
          });
      StructType features =
          new StructType(
              Arrays.stream(all.fields())
                  .filter(field -> !added.containsKey(field.name()))
                  .toArray(StructField[]::new));
      this.required = required.fields();
      this.options = options;
      ordinals =
          Arrays.stream(required.fieldNames())
              .mapToInt(List.of(features.fieldNames())::indexOf)
              .toArray();
      decoder = new RowDecoder(features, caseSensitive);
      row = new GenericInternalRow(ordinals.length);
    }

    @Override
    public boolean advance(RecordReader records) {
      return records.next(this::accept, this::refuse);
    }

    @Override
    public InternalRow row() {
      return row;
    }

    private void accept(Message record) throws IOException {
      decoder.decode(record);
      for (int i = 0; i < ordinals.length; i++) {
        row.update(
            i, ordinals[i] < 0 ? null : decoder.row().get(ordinals[i], required[i].dataType()));
      }
    }

    private void refuse(TfRecordException failure, byte[] record) {
      for (int i = 0; i < ordinals.length; i++) {
        if (required[i].name().equals(options.reasonColumn())) {
          row.update(i, UTF8String.fromString(failure.getMessage()));
        } else {
          row.update(i, ordinals[i] < 0 ? record : null);
        }
      }
    }
  }
}
