package io.sparkragged.benchmarks;

import java.util.Arrays;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.Seq;

/** The workloads as plain Java UDFs, for lists of {@code bigint} without NULLs. */
final class JavaUdfs {
  static final String TOOL = "Java UDF";

  private JavaUdfs() {}

  static void register(SparkSession spark) {
    DataType longs = DataTypes.createArrayType(DataTypes.LongType, false);
    spark
        .udf()
        .register("java_reverse", (UDF2<Seq<Long>, Integer, long[]>) JavaUdfs::reverse, longs);
    spark.udf().register("java_fill", (UDF1<Seq<Long>, long[]>) JavaUdfs::fill, longs);
    spark
        .udf()
        .register("java_tile", (UDF2<Seq<Long>, Seq<Integer>, long[]>) JavaUdfs::tile, longs);
  }

  private static long[] reverse(Seq<Long> items, int length) {
    long[] result = new long[items.length()];
    for (int i = 0; i < result.length; i++) {
      result[i] = items.apply(i < length ? length - 1 - i : i);
    }
    return result;
  }

  private static long[] fill(Seq<Long> items) {
    return items.length() == 0 ? new long[1] : reverse(items, 0);
  }

  private static long[] tile(Seq<Long> items, Seq<Integer> counts) {
    int size = items.length();
    int total = 0;
    for (int i = 0; i < size; i++) {
      total += counts.apply(i);
    }
    long[] result = new long[total];
    int start = 0;
    for (int i = 0; i < size; i++) {
      int end = start + counts.apply(i);
      Arrays.fill(result, start, end, items.apply(i));
      start = end;
    }
    return result;
  }
}
