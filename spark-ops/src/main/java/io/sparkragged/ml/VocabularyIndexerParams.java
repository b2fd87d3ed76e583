package io.sparkragged.ml;

import java.util.List;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;

/** The parameters of a {@link VocabularyIndexer}, which its model keeps. */
public interface VocabularyIndexerParams extends Params {
  /**
   * The column of strings or integers, alone or in arrays, or a field such as {@code events.item}.
   */
  default Param<String> inputCol() {
    return new Param<>(uid(), "inputCol", "the column of strings or integers, alone or in arrays");
  }

  /** The column of ids, which is added or replaced. */
  default Param<String> outputCol() {
    return new Param<>(uid(), "outputCol", "the column of ids, which is added or replaced");
  }

  /** How often a value must occur to get an id; by default once. */
  default LongParam minCount() {
    return new LongParam(uid(), "minCount", "how often a value must occur to get an id");
  }

  /** A bound on the number of ids, the reserved ones included; by default none. */
  default IntParam maxSize() {
    return new IntParam(uid(), "maxSize", "a bound on the number of ids, reserved ones included");
  }

  /** Values of the column's type, such as {@code "[MASK]"}, which get the ids from 2 on. */
  default Param<List<?>> reserved() {
    return new ValuesParam(uid(), "reserved", "values that get the ids from 2 on, such as [MASK]");
  }

  /** Returns {@link #inputCol}. */
  default String getInputCol() {
    return getOrDefault(inputCol());
  }

  /** Returns {@link #outputCol}. */
  default String getOutputCol() {
    return getOrDefault(outputCol());
  }

  /** Returns {@link #minCount}. */
  default long getMinCount() {
    return ((Number) getOrDefault(minCount())).longValue();
  }

  /** Returns {@link #maxSize}. */
  default int getMaxSize() {
    return (Integer) getOrDefault(maxSize());
  }

  /** Returns {@link #reserved}. */
  default List<?> getReserved() {
    return getOrDefault(reserved());
  }
}
