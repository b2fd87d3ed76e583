package io.sparkragged.frame;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalSpark.class)
class ExamplesPageTest {
  private static final Page PAGE = new Page("examples.md");

  @Test
  void queriesPrintTheirTables(SparkSession spark) throws IOException {
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    List<String> tables = new ArrayList<>();
    for (String query : PAGE.blocksAsWritten("sql")) {
      Dataset<Row> rows = spark.sql(query);
      if (rows.columns().length > 0) {
        tables.add(Page.printed(() -> rows.show(false)));
      }
    }
    assertThat(tables).isNotEmpty().containsExactly(PAGE.blocks("text"));
  }
}
