package io.sparkragged.internal.frame;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.unix_micros;

import io.sparkragged.formats.internal.Nanoseconds;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;

/** Timestamps whose nanoseconds a source has put in a column beside them. */
public final class ExactTimes {
  /** Starts the name of such a column, which ends with that of its timestamp. */
  public static final String PREFIX = FaultColumns.named("nanoseconds_");

  /** Holds the nanoseconds of any timestamp, which a long does only from 1677 to 2262. */
  private static final DataType NANOSECONDS = DataTypes.createDecimalType(23, 0);

  private ExactTimes() {}

  /** The nanoseconds beyond a time's microsecond, if the rows have them. */
  public static Optional<Column> remainder(Dataset<Row> rows, String time) {
    // They are NULL in the files that have coarser times.
    return TypedColumn.find(rows, PREFIX + time)
        .map(found -> coalesce(found.column(), lit((short) 0)));
  }

  /** A given schema does not tell which of its timestamps the files store in nanoseconds. */
  public static StructType addTo(StructType given) {
    return Nanoseconds.addColumns(
        given,
        PREFIX,
        Arrays.stream(given.fields())
            .filter(field -> field.dataType().typeName().startsWith("timestamp"))
            .map(StructField::name)
            .toList());
  }

  public static Dataset<Row> dropFrom(Dataset<Row> rows) {
    return rows.drop(
        Arrays.stream(rows.columns())
            .filter(name -> name.startsWith(PREFIX))
            .toArray(String[]::new));
  }

  /** The nanoseconds since 1970 of a timestamp of the given type, with or without a zone. */
  static Column sinceEpoch(Column time, DataType type, Optional<Column> remainder) {
    Column whole =
        type instanceof TimestampType
            ? unix_micros(time).cast(DataTypes.createDecimalType(19, 0)).multiply(1000)
            : time.minus(lit(LocalDateTime.of(1970, 1, 1, 0, 0)))
                .cast(DataTypes.createDecimalType(19, 6))
                .multiply(1_000_000_000);
    return remainder.map(whole::plus).orElse(whole).cast(NANOSECONDS);
  }
}
