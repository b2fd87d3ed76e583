package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeArrayWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeWriter;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns records into rows. Features that the schema does not name are not decoded. */
final class RowDecoder {
  private final FeatureColumn[] columns;
  private final FeatureNames names;
  private final @Nullable Message[] entries;

  /** Whether a column was found as a feature but declared as a feature list, or the reverse. */
  private final boolean[] misplaced;

  private final FeatureValues values = new FeatureValues();
  private final UnsafeRowWriter row;
  private final @Nullable StructAssembler structs;
  private InternalRow decoded;

  RowDecoder(StructType schema, boolean caseSensitive) {
    columns = FeatureColumn.allOf(schema);
    entries = new Message[columns.length];
    misplaced = new boolean[columns.length];
    row = new UnsafeRowWriter(columns.length);
    names =
        new FeatureNames(
            Arrays.stream(columns).map(FeatureColumn::name).toArray(String[]::new), caseSensitive);
    boolean hasStructs = Arrays.stream(columns).anyMatch(FeatureColumn::isField);
    structs = hasStructs ? new StructAssembler(schema, columns) : null;
    decoded = row.getRow();
  }

  /** The row of the record decoded last. */
  InternalRow row() {
    return decoded;
  }

  void decode(Message record) throws IOException {
    Arrays.fill(entries, null);
    Arrays.fill(misplaced, false);
    findEntries(Section.FEATURES, record);
    findEntries(Section.FEATURE_LISTS, record);
    row.reset();
    row.zeroOutNullBytes();
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      FeatureColumn column = columns[ordinal];
      Message entry = entries[ordinal];
      if (entry == null && misplaced[ordinal]) {
        throw mismatch(
            column,
            column.depth() == 2
                ? "is not a feature list; declare it as an array"
                : "is a feature list; declare it as an array of arrays");
      } else if (entry == null) {
        row.setNullAt(ordinal);
      } else if (column.depth() == 2) {
        writeSteps(column, ordinal, Section.steps(entry));
      } else {
        values.decodeEntry(entry);
        writeFeature(column, ordinal);
      }
    }
    decoded = structs == null ? row.getRow() : structs.assemble(row.getRow());
  }

  private void findEntries(Section section, Message record) throws IOException {
    for (Message entry : section.entries(record)) {
      int ordinal = names.ordinal(Section.name(entry));
      if (ordinal != FeatureNames.NO_COLUMN && columns[ordinal].section() == section) {
        entries[ordinal] = entry;
      } else if (ordinal != FeatureNames.NO_COLUMN) {
        misplaced[ordinal] = true;
      }
    }
  }

  private void writeFeature(FeatureColumn column, int ordinal) {
    if (values.kind() == null || (column.depth() == 0 && values.count() == 0)) {
      row.setNullAt(ordinal);
    } else if (column.depth() == 1) {
      writeList(column, row, ordinal);
    } else if (values.count() == 1) {
      writeValues(column, row, ordinal);
    } else {
      throw mismatch(column, "holds " + values.count() + " values; declare it as an array");
    }
  }

  private void writeSteps(FeatureColumn column, int ordinal, List<Message> steps)
      throws IOException {
    int start = row.cursor();
    UnsafeArrayWriter lists = new UnsafeArrayWriter(row, Long.BYTES);
    lists.initialize(steps.size());
    for (int step = 0; step < steps.size(); step++) {
      values.decodeStep(steps.get(step));
      writeList(column, lists, step);
    }
    row.setOffsetAndSizeFromPreviousCursor(ordinal, start);
  }

  private void writeList(FeatureColumn column, UnsafeWriter parent, int ordinal) {
    int start = parent.cursor();
    UnsafeArrayWriter list = new UnsafeArrayWriter(parent, column.element().width);
    list.initialize(values.count());
    writeValues(column, list, 0);
    parent.setOffsetAndSizeFromPreviousCursor(ordinal, start);
  }

  private void writeValues(FeatureColumn column, UnsafeWriter target, int first) {
    ElementType element = column.element();
    int count = values.count();
    if (count > 0 && values.kind() != element.kind) {
      throw mismatch(
          column,
          "has the kind %s, but the type %s reads %s"
              .formatted(values.kind(), column.leaf().catalogString(), element.kind));
    }
    for (int index = 0; index < count; index++) {
      int slot = first + index;
      switch (element) {
        case BOOLEAN -> target.write(slot, within(column, index, 0, 1) == 1);
        case BYTE ->
            target.write(slot, (byte) within(column, index, Byte.MIN_VALUE, Byte.MAX_VALUE));
        case SHORT ->
            target.write(slot, (short) within(column, index, Short.MIN_VALUE, Short.MAX_VALUE));
        case INT -> target.write(slot, within(column, index, Integer.MIN_VALUE, Integer.MAX_VALUE));
        case LONG -> target.write(slot, values.integer(index));
        case FLOAT -> target.write(slot, values.floatValue(index));
        case DOUBLE -> target.write(slot, (double) values.floatValue(index));
        case DECIMAL -> writeDecimal(column, target, slot, values.floatValue(index));
        case STRING, BINARY -> {
          if (element == ElementType.STRING && !values.isText(index)) {
            throw mismatch(column, "holds bytes that are not UTF-8; declare it as binary");
          }
          target.write(slot, values.record(), values.start(index), values.length(index));
        }
      }
    }
  }

  private int within(FeatureColumn column, int index, int lowest, int highest) {
    long value = values.integer(index);
    if (value < lowest || value > highest) {
      throw doesNotFit(column, value);
    }
    return (int) value;
  }

  private static void writeDecimal(
      FeatureColumn column, UnsafeWriter target, int slot, float value) {
    if (!Float.isFinite(value)) {
      throw doesNotFit(column, value);
    }
    DecimalType type = (DecimalType) column.leaf();
    BigDecimal digits = new BigDecimal(Float.toString(value));
    BigDecimal scaled = digits.setScale(type.scale(), RoundingMode.HALF_UP);
    // Rounding is allowed only if the result is still the same float.
    if (scaled.precision() > type.precision() || scaled.floatValue() != value) {
      throw doesNotFit(column, value);
    }
    target.write(slot, Decimal.apply(scaled), type.precision(), type.scale());
  }

  private static BadRecordException doesNotFit(FeatureColumn column, Number value) {
    return mismatch(
        column,
        "holds %s, which does not fit the type %s".formatted(value, column.leaf().catalogString()));
  }

  private static BadRecordException mismatch(FeatureColumn column, String reason) {
    return BadRecordException.refused("the feature '" + column.name() + "' " + reason);
  }
}
