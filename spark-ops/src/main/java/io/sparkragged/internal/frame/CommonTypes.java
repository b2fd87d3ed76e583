package io.sparkragged.internal.frame;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DataType;
import java.util.Optional;

import org.apache.spark.sql.Column;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import org.apache.spark.sql.types.NumericType;

/** The type in which a column of the events is compared with a column of the rows. */
final class CommonTypes {
  private CommonTypes() {}

  /**
   * Returns nothing where Spark's own rules would read text as a number or a time, since a value
   * that it cannot read would silently match no event.
   */
  static Optional<DataType> of(DataType left, DataType right, Dataset<Row> any) {
    if (left.sameType(right) || right instanceof NullType) {
      return Optional.of(left);
    } else if (left instanceof NullType) {
      return Optional.of(right);
    }
    boolean areNumbers = left instanceof NumericType && right instanceof NumericType;
    if (areNumbers && (isFloating(left) || isFloating(right))) {
      // Spark may choose float, which cannot tell one second of Unix time from the next.
      return Optional.of(DataTypes.DoubleType);
    } else if (areNumbers || (isDateOrTimestamp(left) && isDateOrTimestamp(right))) {
      Column either = coalesce(lit(null).cast(left), lit(null).cast(right));
      return Optional.of(any.select(either).schema().fields()[0].dataType());
    }
    return Optional.empty();
  }

  static boolean isDateOrTimestamp(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  private static boolean isFloating(DataType type) {
    return type instanceof FloatType || type instanceof DoubleType;
  }
}
