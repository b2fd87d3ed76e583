package io.sparkragged.bridge.internal.shim;

import java.io.Serializable;
import java.lang.reflect.Constructor;
import org.apache.commons.lang3.reflect.ConstructorUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction2;

/** Works from Java on RDDs of Spark's internal rows, with Scala's own iterators on both sides. */
public final class Rdds {
  private Rdds() {}

  /** Computes one partition. */
  public interface PartitionMapper<T, R> extends Serializable {
    Iterator<R> apply(int partition, Iterator<T> items);
  }

  public static <T, R> RDD<R> mapPartitions(
      RDD<T> input, Class<R> type, PartitionMapper<T, R> mapper) {
    return input.mapPartitionsWithIndex(new Adapter<>(mapper), true, Scala.classTag(type));
  }

  /**
   * Tells Spark that the rows depend on the order of their input. After a shuffle that order
   * differs between attempts, so Spark must never combine what two attempts have made.
   */
  public static RDD<InternalRow> orderSensitive(RDD<InternalRow> rows) {
    return rows.mapPartitionsWithIndex(
        new Adapter<InternalRow, InternalRow>((partition, items) -> items),
        false,
        true,
        Scala.classTag(InternalRow.class));
  }

  /** The method is on Dataset in Spark 3.5, and on a subclass of it in Spark 4. */
  @SuppressWarnings("unchecked")
  public static Dataset<Row> toDataFrame(Dataset<Row> like, LogicalPlan plan) {
    try {
      return (Dataset<Row>)
          MethodUtils.invokeStaticMethod(like.getClass(), "ofRows", like.sparkSession(), plan);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** The method is on SparkSession in Spark 3.5, and on a subclass of it in Spark 4. */
  @SuppressWarnings("unchecked")
  public static Dataset<Row> toDataFrame(
      SparkSession spark, RDD<InternalRow> rows, StructType schema) {
    try {
      return (Dataset<Row>)
          MethodUtils.invokeMethod(spark, "internalCreateDataFrame", rows, schema, false);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** Up to Spark 3.5 a column wraps an expression, and from 4.0 on a node that holds one. */
  public static Column toColumn(Expression expression) {
    try {
      Constructor<Column> direct =
          ConstructorUtils.getAccessibleConstructor(Column.class, Expression.class);
      return direct != null
          ? direct.newInstance(expression)
          : (Column)
              MethodUtils.invokeStaticMethod(
                  Class.forName("org.apache.spark.sql.classic.ExpressionUtils"),
                  "column",
                  expression);
    } catch (ReflectiveOperationException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static final class Adapter<T, R>
      extends AbstractFunction2<Object, Iterator<T>, Iterator<R>> implements Serializable {
    private static final long serialVersionUID = 1L;

    private final PartitionMapper<T, R> mapper;

    Adapter(PartitionMapper<T, R> mapper) {
      this.mapper = mapper;
    }

    @Override
    public Iterator<R> apply(Object partition, Iterator<T> items) {
      return mapper.apply((Integer) partition, items);
    }
  }
}
