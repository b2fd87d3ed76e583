package io.sparkragged.formats.internal.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.nio.file.Path;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalSpark.class)
class SchemaMergingTest {
  @TempDir Path folder;

  @Test
  void keepsEveryColumnFieldAndValue(SparkSession spark) {
    write(
        spark,
        "a",
        "1 id, array() items, NULL nothing, named_struct('x', 1Y) point, 0.5F weight, 7 price,"
            + " map('k', array(named_struct('p', 1))) tags");
    write(
        spark,
        "b",
        "'new' late, 5000000000 ID, array(3) items, 'text' nothing, 0.1D weight, 0.25 price,"
            + " named_struct('y', 'why', 'X', 300) point, map('k', array(named_struct('q', 2))) tags");

    Dataset<Row> rows = reader(spark).load(folder.toString());

    assertThat(rows.schema().catalogString())
        .isEqualTo(
            "struct<id:bigint,items:array<int>,nothing:string,point:struct<x:int,y:string>,"
                + "weight:double,price:decimal(12,2),tags:map<string,array<struct<p:int,q:int>>>,"
                + "late:string>");
    assertThat(rows.toJSON().collectAsList())
        .map(row -> row.replace("\"", ""))
        .containsExactlyInAnyOrder(
            "{id:1,items:[],point:{x:1},weight:0.5,price:7.00,tags:{k:[{p:1}]}}",
            "{id:5000000000,items:[3],nothing:text,point:{x:300,y:why},weight:0.1,price:0.25,"
                + "tags:{k:[{q:2}]},late:new}");
    assertThat(reader(spark).option("mergeSchema", false).load(folder.toString()).columns())
        .hasSize(7);

    spark.conf().set("spark.sql.sources.parallelPartitionDiscovery.threshold", 1);
    assertThat(reader(spark).load(folder.toString()).schema()).isEqualTo(rows.schema());
    spark.conf().set("spark.sql.caseSensitive", true);
    assertThat(reader(spark).load(folder.toString()).columns()).contains("id", "ID");
  }

  @Test
  void namesBothFilesOfAConflict(SparkSession spark) {
    write(spark, "a", "1 id");
    write(spark, "b", "named_struct('at', array(1L)) event");
    write(spark, "c", "named_struct('at', array(timestamp_micros(1))) event");

    assertThatThrownBy(
            () -> reader(spark).option("ignoreCorruptFiles", true).load(folder.toString()))
        .hasMessageMatching(
            "Column 'event.at\\[]' is timestamp in \\S+/c/part\\S+ but bigint in \\S+/b/part.*");
  }

  private void write(SparkSession spark, String name, String columns) {
    spark.sql("SELECT " + columns).write().format("ragged-arrow").save(folder + "/" + name);
  }

  private static DataFrameReader reader(SparkSession spark) {
    return spark.read().format("ragged-arrow").option("recursiveFileLookup", true);
  }
}
