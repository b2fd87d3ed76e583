package com.example;

import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** An application for {@code spark-submit} that calls a UDF from SQL and from a DataFrame. */
public final class Spending {
  private Spending() {}

  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    Dataset<Row> carts = spark.sql("SELECT array(1.5, id, 4) AS prices FROM range(2)");
    carts.createOrReplaceTempView("carts");

    Udfs.RUNNING_SUM.register(spark);
    spark.sql("SELECT running_sum(pad_sequence(prices, 4, 0)) AS spent FROM carts").show(false);
    carts.select(Udfs.RUNNING_SUM.apply(col("prices")).as("spent")).show(false);

    spark.stop();
  }
}
