package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import io.sparkragged.formats.internal.tfrecord.FeatureColumn.Field;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns rows into Examples or, if a column holds lists of lists, SequenceExamples. */
final class RowEncoder {
  private final FeatureColumn[] columns;
  private final byte[][] names;
  private final boolean hasFeatureLists;

  // One for each level of the nesting that Section shows.
  private final MessageBuffer record = new MessageBuffer();
  private final MessageBuffer map = new MessageBuffer();
  private final MessageBuffer entry = new MessageBuffer();
  private final MessageBuffer featureList = new MessageBuffer();
  private final MessageBuffer feature = new MessageBuffer();
  private final MessageBuffer list = new MessageBuffer();
  private final MessageBuffer packed = new MessageBuffer();

  RowEncoder(StructType schema) {
    columns = FeatureColumn.allOf(schema);
    names = Arrays.stream(columns).map(c -> c.name().getBytes(UTF_8)).toArray(byte[][]::new);
    hasFeatureLists = Arrays.stream(columns).anyMatch(column -> column.depth() == 2);
  }

  void write(InternalRow row, OutputStream out) throws IOException {
    addSection(Section.FEATURES, row);
    if (hasFeatureLists) {
      addSection(Section.FEATURE_LISTS, row);
    }
    record.moveToFile(out);
  }

  private void addSection(Section section, InternalRow row) throws IOException {
    for (int i = 0; i < columns.length; i++) {
      FeatureColumn column = columns[i];
      List<Field> route = column.routes().get(0);
      SpecializedGetters holder =
          column.section() == section ? holder(row, column.ordinal(), route) : null;
      if (holder != null) {
        int slot = slot(column.ordinal(), route);
        entry.addField(Section.ENTRY_NAME, names[i]);
        MessageBuffer value =
            switch (column.depth()) {
              case 0 -> feature(column, holder, slot, slot + 1);
              case 1 -> feature(column, holder.getArray(slot));
              default -> featureList(column, holder.getArray(slot));
            };
        value.moveTo(entry, Section.ENTRY_VALUE);
        entry.moveTo(map, Section.ITEM);
      }
    }
    map.moveTo(record, section.field);
  }

  private MessageBuffer featureList(FeatureColumn column, ArrayData steps) throws IOException {
    List<Field> route = column.routes().get(1);
    for (int step = 0; step < steps.numElements(); step++) {
      ArrayData values = requireValue(column, steps, step, route).getArray(slot(step, route));
      feature(column, values).moveTo(featureList, Section.ITEM);
    }
    return featureList;
  }

  private MessageBuffer feature(FeatureColumn column, ArrayData values) throws IOException {
    return feature(column, values, 0, values.numElements());
  }

  private MessageBuffer feature(FeatureColumn column, SpecializedGetters entries, int from, int to)
      throws IOException {
    ElementType element = column.element();
    CodedOutputStream numbers = packed.out;
    List<Field> route = column.depth() == 0 ? List.of() : column.routes().get(column.depth());
    for (int position = from; position < to; position++) {
      SpecializedGetters values = requireValue(column, entries, position, route);
      int index = slot(position, route);
      switch (element) {
        case BOOLEAN -> numbers.writeBoolNoTag(values.getBoolean(index));
        case BYTE -> numbers.writeInt64NoTag(values.getByte(index));
        case SHORT -> numbers.writeInt64NoTag(values.getShort(index));
        case INT -> numbers.writeInt64NoTag(values.getInt(index));
        case LONG -> numbers.writeInt64NoTag(values.getLong(index));
        case FLOAT -> numbers.writeFloatNoTag(values.getFloat(index));
        case DOUBLE -> numbers.writeFloatNoTag(narrow(column, values.getDouble(index)));
        case DECIMAL -> {
          DecimalType type = (DecimalType) column.leaf();
          numbers.writeFloatNoTag(
              narrow(column, values.getDecimal(index, type.precision(), type.scale())));
        }
        case STRING -> list.addField(Section.ITEM, values.getUTF8String(index).getBytes());
        case BINARY -> list.addField(Section.ITEM, values.getBinary(index));
      }
    }
    if (element.kind != FeatureKind.BYTES && to > from) {
      packed.moveTo(list, Section.ITEM);
    }
    list.moveTo(feature, element.kind.field);
    return feature;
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

  /** Leaving a NULL out would shift the later values against those of the parallel features. */
  private static SpecializedGetters requireValue(
      FeatureColumn column, SpecializedGetters list, int index, List<Field> route) {
    SpecializedGetters holder = holder(list, index, route);
    if (holder == null) {
      throw refusal(
          column,
          "has a NULL at position %d of a list, which TFRecord cannot hold; replace or remove it"
              .formatted(index));
    }
    return holder;
  }

  /** What has the route's value at {@link #slot}, or null if that or a struct around it is NULL. */
  private static @Nullable SpecializedGetters holder(
      SpecializedGetters start, int index, List<Field> route) {
    SpecializedGetters holder = start;
    int slot = index;
    for (int i = 0; i < route.size() && !holder.isNullAt(slot); i++) {
      holder = holder.getStruct(slot, route.get(i).count());
      slot = route.get(i).ordinal();
    }
    return holder.isNullAt(slot) ? null : holder;
  }

  private static int slot(int index, List<Field> route) {
    return route.isEmpty() ? index : route.get(route.size() - 1).ordinal();
  }

  private static TfRecordException refusal(FeatureColumn column, String reason) {
    return new TfRecordException("the column '" + column.name() + "' " + reason);
  }
}
