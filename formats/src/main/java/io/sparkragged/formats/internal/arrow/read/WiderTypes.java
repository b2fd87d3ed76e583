package io.sparkragged.formats.internal.arrow.read;

import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Finds a common type to which {@link Decoders} can widen two scalar types without loss. */
public final class WiderTypes {
  private static final Map<DataType, Integer> INTEGER_DIGITS =
      Map.of(
          DataTypes.ByteType, 3,
          DataTypes.ShortType, 5,
          DataTypes.IntegerType, 10,
          DataTypes.LongType, 19);

  private WiderTypes() {}

  public static @Nullable DataType of(DataType first, DataType second) {
    Set<DataType> both = Set.of(first, second);
    if (INTEGER_DIGITS.keySet().containsAll(both)) {
      return first.defaultSize() > second.defaultSize() ? first : second;
    } else if (both.equals(Set.of(DataTypes.FloatType, DataTypes.DoubleType))) {
      return DataTypes.DoubleType;
    } else if (both.equals(Set.of(DataTypes.StringType, DataTypes.BinaryType))) {
      return DataTypes.BinaryType;
    } else if (asDecimal(first) instanceof DecimalType one
        && asDecimal(second) instanceof DecimalType other) {
      int scale = Math.max(one.scale(), other.scale());
      int digits =
          scale + Math.max(one.precision() - one.scale(), other.precision() - other.scale());
      return digits > DecimalType.MAX_PRECISION()
          ? null
          : DataTypes.createDecimalType(digits, scale);
    }
    return null;
  }

  private static DataType asDecimal(DataType type) {
    Integer digits = INTEGER_DIGITS.get(type);
    return digits == null ? type : DataTypes.createDecimalType(digits, 0);
  }
}
