package io.sparkragged.formats.internal.parquet.write;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A random schema with rows, in which each column has its own share of NULLs and of repeats. */
public record RandomTable(StructType schema, List<Row> rows) {
  private static final List<String> COVERED =
      List.of(
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "string",
          "binary",
          "decimal(9,2)",
          "decimal(18,0)",
          "date",
          "timestamp",
          "timestamp_ntz");
  private static final String LEFT_TO_SPARK = "decimal(30,4)";
  private static final double[] SPECIAL = {
    0.0,
    -0.0,
    Double.NaN,
    Double.longBitsToDouble(-1L),
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE
  };
  private static final List<String> PIECES =
      List.of("", "a", "b", "\0", "é", "\uFFFD", "😀", "a shared prefix ");

  /** The first column is {@code id}, the number of the row. */
  public static RandomTable of(Random random, int rowCount) {
    StructType schema = new StructType().add("id", DataTypes.LongType, false);
    List<Cells> columns = new ArrayList<>();
    for (int i = 0; i < 7; i++) {
      DataType type = type(random, i < 2 ? 0 : random.nextInt(4), i == 6);
      schema = schema.add("c" + i, type, random.nextBoolean());
      columns.add(
          new Cells(
              random,
              pick(random, List.of(0.0, 0.0, 0.02, 0.3, 0.9, 1.0)),
              pick(random, List.of(1, 3, 40, 700, Integer.MAX_VALUE)),
              random.nextBoolean()));
    }
    List<Row> rows = new ArrayList<>();
    for (long id = 0; id < rowCount; id++) {
      List<Object> cells = new ArrayList<>(List.of(id));
      for (int i = 0; i < columns.size(); i++) {
        StructField field = schema.fields()[i + 1];
        cells.add(columns.get(i).next(field.dataType(), field.nullable(), id));
      }
      rows.add(RowFactory.create(cells.toArray()));
    }
    return new RandomTable(schema, rows);
  }

  private static DataType type(Random random, int depth, boolean leftToSpark) {
    if (depth == 0) {
      return DataType.fromDDL(leftToSpark ? LEFT_TO_SPARK : pick(random, COVERED));
    }
    DataType inner = type(random, depth - 1, leftToSpark);
    int kind = random.nextInt(8);
    if (kind == 0) {
      return DataTypes.createMapType(DataTypes.IntegerType, inner, random.nextBoolean());
    } else if (kind > 3) {
      return DataTypes.createArrayType(inner, random.nextBoolean());
    }
    StructType struct =
        new StructType()
            .add("a", type(random, 0, false), random.nextBoolean())
            .add("b", inner, random.nextBoolean());
    return kind == 1 ? struct : DataTypes.createArrayType(struct, random.nextBoolean());
  }

  static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /**
   * Makes one column's cells.
   *
   * @param drifts whether the values change along the rows, which makes the pages' bounds differ
   *     and fills a dictionary late
   */
  private record Cells(Random random, double nulls, int distinct, boolean drifts) {
    Object next(DataType type, boolean nullable, long id) {
      if (nullable && random.nextDouble() < nulls) {
        return null;
      }
      if (type instanceof StructType struct) {
        return RowFactory.create(
            Arrays.stream(struct.fields())
                .map(field -> next(field.dataType(), field.nullable(), id))
                .toArray());
      }
      if (type instanceof MapType map) {
        Map<Object, Object> entries = new HashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
          entries.put(
              next(map.keyType(), false, id), next(map.valueType(), map.valueContainsNull(), id));
        }
        return entries;
      }
      if (type instanceof ArrayType array) {
        boolean isLong =
            !array.elementType().existsRecursively(part -> part instanceof ArrayType)
                && random.nextInt(12) == 0;
        int length = isLong ? pick(random, List.of(8, 63, 64, 65, 128, 150)) : random.nextInt(4);
        List<Object> elements = new ArrayList<>();
        while (elements.size() < length) {
          elements.add(next(array.elementType(), array.containsNull(), id));
        }
        return elements;
      }
      return scalar(type, new SplittableRandom(random.nextInt(distinct) + (drifts ? id / 8 : 0)));
    }

    private static Object scalar(DataType type, SplittableRandom source) {
      long bits = source.nextLong() >> source.nextInt(Long.SIZE);
      double real = source.nextInt(30) == 0 ? SPECIAL[source.nextInt(SPECIAL.length)] : bits / 7.0;
      StringBuilder text = new StringBuilder();
      for (int pieces = source.nextInt(9); pieces > 0; pieces--) {
        text.append(PIECES.get(source.nextInt(PIECES.size())));
      }
      return switch (type.simpleString()) {
        case "boolean" -> bits > 0;
        case "tinyint" -> (byte) bits;
        case "smallint" -> (short) bits;
        case "int" -> (int) bits;
        case "bigint" -> bits;
        case "float" -> (float) real;
        case "double" -> real;
        case "string" -> text.toString();
        case "binary" -> text.toString().getBytes(StandardCharsets.UTF_16LE);
        case "decimal(9,2)" -> BigDecimal.valueOf(bits % 1_000_000_000, 2);
        case "decimal(18,0)" -> BigDecimal.valueOf(bits / 10);
        case "decimal(30,4)" -> BigDecimal.valueOf(bits, 4);
        case "timestamp" -> new java.sql.Timestamp(Math.floorMod(bits, 1L << 41));
        case "date" -> java.sql.Date.valueOf(LocalDate.ofEpochDay(bits & 0x7FFF));
        default -> LocalDateTime.ofEpochSecond(bits >> 28, 0, ZoneOffset.UTC);
      };
    }
  }
}
