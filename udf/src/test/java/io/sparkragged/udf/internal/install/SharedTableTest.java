package io.sparkragged.udf.internal.install;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.bridge.internal.Shared;
import io.sparkragged.kernels.internal.build.Batch;
import io.sparkragged.kernels.internal.build.LongBuilder;
import io.sparkragged.kernels.internal.memory.Column;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Inputs;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.FieldVector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel that takes a table beside its inputs. */
@ExtendWith(LocalSpark.class)
class SharedTableTest {
  private static final AtomicInteger SERIALIZED = new AtomicInteger();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTableTravelsOnceForAllTasksAndQueries(boolean vectorized, SparkSession spark) {
    spark.conf().set("spark.ragged.vectorized", vectorized);
    SERIALIZED.set(0);
    Shared<Prices> table = new Shared<>(spark, new Prices(7, 8, 9));
    for (int query = 0; query < 2; query++) {
      assertThat(priced(spark.range(0, 3, 1, 3).toDF(), "price", table).collectAsList())
          .hasToString("[[0,7], [1,8], [2,9]]");
    }
    assertThat(SERIALIZED).hasValue(1);
  }

  @Test
  void callsAreOneOnlyIfTheirTablesAre(SparkSession spark) {
    Shared<Prices> low = new Shared<>(spark, new Prices(1));
    Shared<Prices> high = new Shared<>(spark, new Prices(5));
    Dataset<Row> rows = spark.range(0, 1, 1, 1).toDF();
    Dataset<Row> all = priced(priced(priced(rows, "a", low), "b", high), "c", low);

    assertThat(all.collectAsList()).hasToString("[[0,1,5,1]]");
    assertThat(priced(rows, "a", low).sameSemantics(priced(rows, "a", low))).isTrue();
    assertThat(priced(rows, "a", low).sameSemantics(priced(rows, "a", high))).isFalse();
    assertThat(all.queryExecution().executedPlan().toString())
        .containsPattern("toy_price\\(id#\\d+L, Broadcast\\(\\d+\\)\\)");
  }

  @Test
  void aTableIsFreedWithItsLastQuery(SparkSession spark) throws InterruptedException {
    WeakReference<Prices> table = useAndDrop(spark);
    // Spark's cleaner drops the broadcast on a thread of its own.
    for (int tries = 0; table.get() != null && tries < 50; tries++) {
      System.gc();
      Thread.sleep(100);
    }
    assertThat(table.get()).isNull();
  }

  private static WeakReference<Prices> useAndDrop(SparkSession spark) {
    Prices prices = new Prices(4);
    assertThat(priced(spark.range(1).toDF(), "price", new Shared<>(spark, prices)).collectAsList())
        .hasToString("[[0,4]]");
    return new WeakReference<>(prices);
  }

  private static Dataset<Row> priced(Dataset<Row> rows, String output, Shared<Prices> table) {
    BoundFunction function = BoundFunction.withTable(DataTypes.LongType, table, Prices::find);
    return Installer.withColumn(rows, output, "toy_price", function, col("id"));
  }

  private static final class Prices implements Serializable {
    private static final long serialVersionUID = 1L;

    private final long[] prices;

    Prices(long... prices) {
      this.prices = prices;
    }

    FieldVector find(Inputs inputs) {
      Batch batch = inputs.newBatch();
      Column ids = new Column(inputs.get(0));
      LongBuilder result = new LongBuilder(batch);
      return batch.build(result, ids::isNull, row -> result.append(prices[(int) ids.integer(row)]));
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
      SERIALIZED.incrementAndGet();
      out.defaultWriteObject();
    }
  }
}
