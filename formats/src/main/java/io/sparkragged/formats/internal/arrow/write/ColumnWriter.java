package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import io.sparkragged.kernels.internal.memory.Column;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one column of a batch. Where its outer lists have a fixed size, the appender gets only
 * the innermost of them, and their NULLs are kept here, because those too must be full.
 */
final class ColumnWriter {
  private final String name;
  private final List<Integer> shape;
  private final DataType appendedType;
  private final Appender appender;
  private final BitSet[] valid;
  private final int[] counts;
  private @Nullable InternalRow filler;

  ColumnWriter(StructField column, List<Integer> shape, Workspace workspace) {
    name = column.name();
    this.shape = shape;
    DataType type = column.dataType();
    for (int depth = 1; depth < shape.size(); depth++) {
      type = ((ArrayType) StoredTypes.underlying(type)).elementType();
    }
    appendedType = type;
    appender = workspace.newAppender(type);
    valid = Stream.generate(BitSet::new).limit(shape.size()).toArray(BitSet[]::new);
    counts = new int[shape.size()];
  }

  Field field() {
    Field field = field(name, appendedType, appender.finish().getField());
    List<Field> elements = field.getChildren();
    for (int depth = shape.size() - 1; depth >= 0; depth--) {
      FieldType type = FieldType.nullable(new ArrowType.FixedSizeList(shape.get(depth)));
      field = new Field(depth == 0 ? name : "element", type, elements);
      elements = List.of(field);
    }
    return field;
  }

  void append(InternalRow row, int ordinal) {
    if (shape.isEmpty()) {
      appender.append(row, ordinal);
    } else {
      appendFixed(row, ordinal, 0);
    }
  }

  long bytes() {
    return appender.bytes();
  }

  /** Adds all that was appended to a batch, and starts again. */
  void moveTo(BatchBody body) {
    Column column = new Column(appender.finish());
    for (int depth = 0; depth < shape.size(); depth++) {
      body.addValidity(valid[depth], counts[depth]);
      valid[depth].clear();
      counts[depth] = 0;
    }
    if (shape.isEmpty()) {
      body.add(column, column.size());
    } else {
      body.add(column.elements(), column.start(column.size()));
    }
    appender.clear();
  }

  private void appendFixed(@Nullable SpecializedGetters source, int ordinal, int depth) {
    int size = shape.get(depth);
    ArrayData list = source == null || source.isNullAt(ordinal) ? null : source.getArray(ordinal);
    if (list != null && list.numElements() != size) {
      throw new IllegalArgumentException(
          "ragged-arrow: column '%s' has a list of %d entries, but its fixedSize is %d; pad or cut it first"
              .formatted(name, list.numElements(), size));
    }
    valid[depth].set(counts[depth]++, list != null);
    if (depth < shape.size() - 1) {
      for (int i = 0; i < size; i++) {
        appendFixed(list, i, depth + 1);
      }
    } else if (source != null && list != null) {
      appender.append(source, ordinal);
    } else {
      if (filler == null) {
        filler = new GenericInternalRow(new Object[] {new GenericArrayData(new Object[size])});
      }
      appender.append(filler, 0);
    }
  }

  /** The appender's field has the right layout, but not every name, and intervals as integers. */
  private static Field field(String name, DataType declared, Field layout) {
    DataType type = StoredTypes.underlying(declared);
    List<Field> inner = layout.getChildren();
    List<Field> children = new ArrayList<>();
    ArrowType arrowType = layout.getType();
    if (type instanceof ArrayType array) {
      children.add(field("element", array.elementType(), inner.get(0)));
    } else if (type instanceof MapType map) {
      List<Field> pair = inner.get(0).getChildren();
      Field key = field("key", map.keyType(), pair.get(0));
      key = new Field("key", FieldType.notNullable(key.getType()), key.getChildren());
      Field value = field("value", map.valueType(), pair.get(1));
      children.add(
          new Field(
              "entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), List.of(key, value)));
    } else if (type instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        children.add(field(field.name(), field.dataType(), inner.get(children.size())));
      }
    } else if (type instanceof DayTimeIntervalType) {
      arrowType = new ArrowType.Duration(TimeUnit.MICROSECOND);
    } else if (type instanceof YearMonthIntervalType) {
      arrowType = new ArrowType.Interval(IntervalUnit.YEAR_MONTH);
    }
    return new Field(name, FieldType.nullable(arrowType), children);
  }
}
