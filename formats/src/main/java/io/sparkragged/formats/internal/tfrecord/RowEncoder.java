package io.sparkragged.formats.internal.tfrecord;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Turns rows into Examples or, if a column holds lists of lists, SequenceExamples. All loops run
 * backwards, as {@link MessageBuffer} does.
 */
final class RowEncoder {
  private final FeatureColumn[] columns;
  private final UTF8String[] names;
  private final boolean hasFeatureLists;
  private final MessageBuffer message = new MessageBuffer();

  RowEncoder(StructType schema) {
    columns = FeatureColumn.allOf(schema);
    names =
        Arrays.stream(schema.fieldNames()).map(UTF8String::fromString).toArray(UTF8String[]::new);
    hasFeatureLists = Arrays.stream(columns).anyMatch(column -> column.depth() == 2);
  }

  void write(InternalRow row, OutputStream out) throws IOException {
    message.clear();
    if (hasFeatureLists) {
      prependSection(Section.FEATURE_LISTS, row);
    }
    prependSection(Section.FEATURES, row);
    message.writeRecordTo(out);
  }

  private void prependSection(Section section, InternalRow row) {
    int mark = message.size();
    for (int ordinal = columns.length - 1; ordinal >= 0; ordinal--) {
      if (columns[ordinal].section() == section && !row.isNullAt(ordinal)) {
        prependEntry(row, ordinal);
      }
    }
    message.wrap(section.field, mark);
  }

  private void prependEntry(InternalRow row, int ordinal) {
    FeatureColumn column = columns[ordinal];
    int mark = message.size();
    switch (column.depth()) {
      case 0 -> prependFeature(column, row, ordinal, ordinal + 1);
      case 1 -> prependList(column, row.getArray(ordinal));
      default -> prependSteps(column, row.getArray(ordinal));
    }
    message.wrap(Section.ENTRY_VALUE, mark);
    message.prependField(Section.ENTRY_NAME, names[ordinal]);
    message.wrap(Section.ITEM, mark);
  }

  private void prependSteps(FeatureColumn column, ArrayData steps) {
    for (int step = steps.numElements() - 1; step >= 0; step--) {
      requireValue(column, steps, step);
      int mark = message.size();
      prependList(column, steps.getArray(step));
      message.wrap(Section.ITEM, mark);
    }
  }

  private void prependList(FeatureColumn column, ArrayData list) {
    prependFeature(column, list, 0, list.numElements());
  }

  private void prependFeature(FeatureColumn column, SpecializedGetters values, int from, int to) {
    Element element = column.element();
    int mark = message.size();
    for (int index = to - 1; index >= from; index--) {
      requireValue(column, values, index);
      switch (element) {
        case BOOLEAN -> message.prependVarint(values.getBoolean(index) ? 1 : 0);
        case BYTE -> message.prependVarint(values.getByte(index));
        case SHORT -> message.prependVarint(values.getShort(index));
        case INT -> message.prependVarint(values.getInt(index));
        case LONG -> message.prependVarint(values.getLong(index));
        case FLOAT -> message.prependFloat(values.getFloat(index));
        case DOUBLE -> message.prependFloat(narrow(column, values.getDouble(index)));
        case DECIMAL -> {
          DecimalType type = (DecimalType) column.leaf();
          message.prependFloat(
              narrow(column, values.getDecimal(index, type.precision(), type.scale())));
        }
        case STRING -> message.prependField(Section.ITEM, values.getUTF8String(index));
        case BINARY ->
            message.prependField(Section.ITEM, UTF8String.fromBytes(values.getBinary(index)));
      }
    }
    // Numbers are packed into one field.
    if (element.kind != Kind.BYTES && to > from) {
      message.wrap(Section.ITEM, mark);
    }
    message.wrap(element.kind.field, mark);
  }

  private static float narrow(FeatureColumn column, double value) {
    float nearest = (float) value;
    if (Float.isInfinite(nearest) && !Double.isInfinite(value)) {
      throw refusal(
          column, "holds %s, but the largest float is %s".formatted(value, Float.MAX_VALUE));
    }
    // pandas stores a column of ids as doubles once it has a gap. Past 2^53 no double is an id.
    if (nearest != value && value == Math.rint(value) && Math.abs(value) <= 0x1p53) {
      throw changedInteger(column, (long) value);
    }
    return nearest;
  }

  /**
   * A decimal without a fraction is an id or a count, such as a uint64, and rounding merges ids.
   */
  private static float narrow(FeatureColumn column, Decimal value) {
    float nearest = value.toFloat();
    if (value.scale() == 0 && new BigDecimal(nearest).compareTo(value.toJavaBigDecimal()) != 0) {
      throw changedInteger(column, value);
    }
    return nearest;
  }

  private static RuntimeException changedInteger(FeatureColumn column, Object value) {
    return refusal(
        column,
        "holds the integer %s, which a float would change; cast it to bigint, string or float"
            .formatted(value));
  }

  private static void requireValue(FeatureColumn column, SpecializedGetters list, int index) {
    if (list.isNullAt(index)) {
      throw refusal(
          column,
          "has a NULL at position %d of a list, which TFRecord cannot hold; replace or remove it"
              .formatted(index));
    }
  }

  private static TfRecordException refusal(FeatureColumn column, String reason) {
    return new TfRecordException("the column '" + column.name() + "' " + reason);
  }
}
