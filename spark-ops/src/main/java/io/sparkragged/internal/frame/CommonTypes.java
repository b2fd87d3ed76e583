package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.abs;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.not;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.kernels.internal.WholeNumbers;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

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
      return Optional.of(any.select(either).schema().fields()[0].dataType())
          .filter(common -> holdsDigits(common, left) && holdsDigits(common, right));
    }
    return Optional.empty();
  }

  /** Casts a time, and fails on a whole number that a double could not tell from the next. */
  static Column convertTime(TypedColumn column, DataType type, Checks checks) {
    Column value = column.column();
    if (column.type().sameType(type)) {
      return value;
    } else if (!(type instanceof DoubleType) || isFloating(column.type())) {
      return value.cast(type);
    }
    Column failure =
        checks.failure(
            "'%s' holds %s, which is too large to compare with floating-point numbers; give the events and the rows one type",
            column.name(), value);
    return when(
            value.lt(-WholeNumbers.DOUBLE_BOUND).or(value.gt(WholeNumbers.DOUBLE_BOUND)), failure)
        .otherwise(value.cast(type));
  }

  /**
   * Casts a key. Beside another type, a float or a double that may have lost digits fails, as it
   * could match a neighbour's id. The other side's large keys then match nothing, rounded or not.
   */
  static Column convertKey(TypedColumn column, DataType other, DataType type, Checks checks) {
    Column value = column.column();
    Column cast = column.type().sameType(type) ? value : value.cast(type);
    if (!isFloating(column.type()) || column.type().sameType(other) || other instanceof NullType) {
      return cast;
    }
    double bound =
        (double)
            (column.type() instanceof FloatType
                ? WholeNumbers.FLOAT_BOUND
                : WholeNumbers.DOUBLE_BOUND);
    Column failure =
        checks.failure(
            "'%s' holds %s, but a %s that large may have lost digits; store such keys as integers",
            column.name(), value, column.type().catalogString());
    return when(abs(value).geq(bound).and(not(value.isNaN())), failure).otherwise(cast);
  }

  /** Past 38 digits, Spark's common decimal drops some. */
  private static boolean holdsDigits(DataType common, DataType type) {
    if (!(common instanceof DecimalType wide)) {
      return true;
    }
    DecimalType narrow =
        type instanceof DecimalType decimal ? decimal : DecimalType$.MODULE$.forType(type);
    return wide.scale() >= narrow.scale()
        && wide.precision() - wide.scale() >= narrow.precision() - narrow.scale();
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
