package io.sparkragged.formats.internal.tfrecord;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Puts parallel features together again.
 *
 * <pre>
 * a.x [1, 2]   a.y [7, 8]   gives   a [{1, 7}, {2, 8}]
 * </pre>
 */
final class StructAssembler {
  private final FeatureColumn[] features;
  private final Part row;
  private int placed;

  /** A type, and the range of the features that lie in it. */
  private record Part(DataType type, int from, int to, List<Part> children) {}

  StructAssembler(StructType schema, FeatureColumn[] features) {
    this.features = features;
    row = part(schema);
  }

  /** Takes a row with a column for each feature. */
  InternalRow assemble(InternalRow flat) {
    Object[] values = new Object[features.length];
    Arrays.setAll(values, i -> flat.get(i, features[i].type(features[i].depth())));
    return struct(row, values, 0);
  }

  private Part part(DataType type) {
    int from = placed;
    List<Part> children = new ArrayList<>();
    if (type instanceof StructType struct) {
      Arrays.stream(struct.fields()).forEach(field -> children.add(part(field.dataType())));
    } else if (type instanceof ArrayType array) {
      Part element = part(array.elementType());
      // A list without structs is a feature as it is.
      if (!element.children.isEmpty()) {
        children.add(element);
      }
    } else {
      placed++;
    }
    return new Part(type, from, placed, children);
  }

  private @Nullable Object value(Part part, @Nullable Object[] values, int arraysEntered) {
    for (int i = part.from; i < part.to; i++) {
      Object present = values[i];
      if (present == null) {
        continue;
      } else if (part.children.isEmpty()) {
        return present;
      }
      return part.type instanceof StructType
          ? struct(part, values, arraysEntered)
          : list(part, values, arraysEntered + 1, i, ((ArrayData) present).numElements());
    }
    return null;
  }

  private InternalRow struct(Part part, @Nullable Object[] values, int arraysEntered) {
    GenericInternalRow struct = new GenericInternalRow(part.children.size());
    for (int i = 0; i < part.children.size(); i++) {
      struct.update(i, value(part.children.get(i), values, arraysEntered));
    }
    return struct;
  }

  private ArrayData list(
      Part part, @Nullable Object[] lists, int arraysEntered, int first, int length) {
    for (int i = first; i < part.to; i++) {
      if (lists[i] instanceof ArrayData list && list.numElements() != length) {
        throw BadRecordException.refused(
            "the features '%s' and '%s' have %d and %d entries, so they are no list of structs"
                .formatted(features[first].name(), features[i].name(), length, list.numElements()));
      }
    }
    @Nullable Object[] elements = new Object[length];
    @Nullable Object[] values = new Object[part.to];
    for (int index = 0; index < length; index++) {
      for (int i = first; i < part.to; i++) {
        if (lists[i] instanceof ArrayData list) {
          values[i] = list.get(index, features[i].type(features[i].depth() - arraysEntered));
        }
      }
      elements[index] = value(part.children.get(0), values, arraysEntered);
    }
    return new GenericArrayData(elements);
  }
}
