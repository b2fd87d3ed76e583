package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.bridge.internal.convert.Appender;
import io.sparkragged.bridge.internal.convert.ArrowFields;
import io.sparkragged.bridge.internal.convert.Workspace;
import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import io.sparkragged.kernels.internal.memory.Bits;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import io.sparkragged.kernels.internal.memory.Storage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.catalyst.InternalRow;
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

/** Gathers one column of a batch in an Arrow vector. */
final class ColumnWriter {
  private final String name;
  private final Field field;
  private final FieldVector vector;

  /** The outer lists that have a fixed size. The appender fills the vector inside the last. */
  private final List<FixedSizeListVector> fixedLists = new ArrayList<>();

  private final int[] fixedListCounts;
  private final Appender appender;

  ColumnWriter(StructField column, List<Integer> fixedSizes, Workspace workspace) {
    name = column.name();
    DataType type = column.dataType();
    for (int depth = 0; depth < fixedSizes.size(); depth++) {
      type = ((ArrayType) StoredTypes.underlying(type)).elementType();
    }
    Field layout = ArrowFields.of(fixedSizes.isEmpty() ? name : "element", type);
    field = inFixedLists(name, fixedSizes, field(layout.getName(), type, layout));
    vector = workspace.newVector(inFixedLists(name, fixedSizes, layout));
    FieldVector inner = vector;
    while (inner instanceof FixedSizeListVector lists) {
      fixedLists.add(lists);
      inner = lists.getDataVector();
    }
    fixedListCounts = new int[fixedLists.size()];
    appender = Appender.create(type, new Storage(inner));
  }

  /** The column as the file describes it. */
  Field field() {
    return field;
  }

  FieldVector vector() {
    return vector;
  }

  void append(InternalRow row, int ordinal) {
    if (fixedLists.isEmpty()) {
      appender.append(row, ordinal);
    } else {
      appendFixed(row, ordinal, 0);
    }
  }

  long bytes() {
    return appender.bytes();
  }

  /** Leaves all that was appended in the vector, until the next append starts a new batch. */
  void finish() {
    zeroUnusedMemory(new Column(appender.finish()));
    appender.clear();
    Arrays.fill(fixedListCounts, 0);
  }

  private void appendFixed(SpecializedGetters source, int ordinal, int depth) {
    FixedSizeListVector lists = fixedLists.get(depth);
    int size = lists.getListSize();
    ArrayData list;
    if (source.isNullAt(ordinal)) {
      lists.setNull(fixedListCounts[depth]++);
      // A NULL list of a fixed size has elements too.
      list = new GenericArrayData(new Object[size]);
    } else {
      lists.setNotNull(fixedListCounts[depth]++);
      list = source.getArray(ordinal);
    }
    if (list.numElements() != size) {
      throw new IllegalArgumentException(
          "ragged-arrow: column '%s' has a list of %d entries, but its fixedSize is %d; pad or cut it first"
              .formatted(name, list.numElements(), size));
    }
    if (depth == fixedLists.size() - 1) {
      appender.appendAll(list);
    } else {
      for (int i = 0; i < size; i++) {
        appendFixed(list, i, depth + 1);
      }
    }
  }

  /** The appender leaves old memory under NULLs and after the last bit. No file may hold that. */
  private static void zeroUnusedMemory(Column column) {
    Layout layout = column.layout();
    if (layout == Layout.NULL) {
      return;
    }
    int size = column.size();
    for (int i = column.hasNulls() ? 0 : size; i < size || i % Byte.SIZE != 0; i++) {
      if (i >= size || column.isNull(i)) {
        Bits.set(column.validityAddress(), i, false);
        if (layout == Layout.BITS) {
          Bits.set(column.dataAddress(), i, false);
        } else if (layout == Layout.FIXED_WIDTH && i < size) {
          Memory.fill(column.dataAddress() + (long) i * column.width(), column.width(), (byte) 0);
        }
      }
    }
    for (int i = 0; i < column.childCount(); i++) {
      zeroUnusedMemory(column.child(i));
    }
  }

  private static Field inFixedLists(String name, List<Integer> sizes, Field elements) {
    Field field = elements;
    for (int depth = sizes.size() - 1; depth >= 0; depth--) {
      FieldType type = FieldType.nullable(new ArrowType.FixedSizeList(sizes.get(depth)));
      field = new Field(depth == 0 ? name : "element", type, List.of(field));
    }
    return field;
  }

  /** Gives the appender's field the names and the interval types that the file must have. */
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
