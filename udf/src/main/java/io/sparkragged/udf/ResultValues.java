package io.sparkragged.udf;

import io.sparkragged.kernels.internal.build.BadRow;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.kernels.internal.memory.Layout;
import io.sparkragged.kernels.internal.memory.Memory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Checks a user's result for values that Arrow can hold but its Spark type cannot: a forbidden
 * NULL, or a decimal with too many digits. What lies under a NULL is no value, and is not looked
 * at.
 */
final class ResultValues {
  private final String path;
  private final Column column;
  private final boolean refusesNulls;
  private final @Nullable DecimalType decimal;

  /** Only those in which there is something to look for, so most results are never walked. */
  private final List<ResultValues> children = new ArrayList<>();

  ResultValues(String path, Column column, DataType type, boolean nullable) {
    this.path = path;
    this.column = column;
    refusesNulls = !nullable && column.hasNulls();
    decimal = type instanceof DecimalType digits ? digits : null;
    if (type instanceof ArrayType array) {
      add("element", column.elements(), array.elementType(), array.containsNull());
    } else if (type instanceof MapType map) {
      StructType entry =
          new StructType()
              .add("key", map.keyType(), false)
              .add("value", map.valueType(), map.valueContainsNull());
      add("entries", column.elements(), entry, false);
    } else if (type instanceof StructType struct) {
      for (int i = 0; i < struct.length(); i++) {
        StructField field = struct.fields()[i];
        add(field.name(), column.child(i), field.dataType(), field.nullable());
      }
    }
  }

  void check(int from, int to) {
    if (!needsChecking()) {
      return;
    }
    for (int index = from; index < to; index++) {
      if (!column.isNull(index)) {
        checkValue(index);
      } else if (refusesNulls) {
        throw new BadRow(path + " is NULL, which the declared type forbids");
      }
    }
  }

  private void checkValue(int index) {
    if (decimal != null) {
      checkDigits(decimal, column.dataAddress() + 16L * index);
    }
    for (ResultValues child : children) {
      if (column.layout() == Layout.LIST) {
        child.check(column.start(index), column.end(index));
      } else {
        child.check(index, index + 1);
      }
    }
  }

  private void checkDigits(DecimalType type, long address) {
    long low = Memory.getLong(address);
    long high = Memory.getLong(address + 8);
    BigDecimal value =
        high == low >> 63
            ? BigDecimal.valueOf(low, type.scale())
            : new BigDecimal(
                new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()),
                type.scale());
    if (value.precision() > type.precision()) {
      throw new BadRow(path + " is " + value + ", which does not fit into " + type.simpleString());
    }
  }

  private void add(String name, Column child, DataType type, boolean nullable) {
    ResultValues values = new ResultValues(path + "." + name, child, type, nullable);
    if (values.needsChecking()) {
      children.add(values);
    }
  }

  private boolean needsChecking() {
    return refusesNulls || decimal != null || !children.isEmpty();
  }
}
