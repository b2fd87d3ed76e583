package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * Spark's own sources, such as JSON and ORC, send the types that they infer to the driver, but
 * Spark registers only a few types with Kryo.
 */
final class KryoTypes {
  private static final String CLASSES = "spark.kryo.classesToRegister";

  private KryoTypes() {}

  /** Adds the others to the user's classes, if Kryo is to refuse what is not registered. */
  static void registerIn(SparkConf settings) {
    if (!settings.getBoolean("spark.kryo.registrationRequired", false)) {
      return;
    }
    String types =
        Stream.of(
                ArrayType.class,
                MapType.class,
                DayTimeIntervalType.class,
                YearMonthIntervalType.class,
                DataTypes.NullType.getClass(),
                DataTypes.BooleanType.getClass(),
                DataTypes.ByteType.getClass(),
                DataTypes.ShortType.getClass(),
                DataTypes.FloatType.getClass(),
                DataTypes.BinaryType.getClass(),
                DataTypes.TimestampType.getClass(),
                DataTypes.TimestampNTZType.getClass())
            .map(Class::getName)
            .collect(joining(","));
    String users = settings.get(CLASSES, "");
    settings.set(CLASSES, users.isBlank() ? types : users + "," + types);
  }
}
