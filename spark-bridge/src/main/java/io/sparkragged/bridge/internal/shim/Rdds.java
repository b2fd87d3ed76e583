package io.sparkragged.bridge.internal.shim;

import java.io.Serializable;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction2;

/** Maps an RDD's partitions from Java, with Scala's own iterators on both sides. */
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
