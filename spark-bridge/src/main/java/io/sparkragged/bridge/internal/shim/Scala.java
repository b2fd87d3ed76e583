package io.sparkragged.bridge.internal.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The few Scala values that Catalyst needs, spelled so that Scala 2.12 and 2.13 both take them. */
public final class Scala {
  private Scala() {}

  /** Returns a Scala list, which is the {@code Seq} of either Scala version. */
  public static <T> scala.collection.immutable.List<T> seq(List<? extends T> values) {
    scala.collection.mutable.ListBuffer<T> buffer = new scala.collection.mutable.ListBuffer<>();
    values.forEach(buffer::$plus$eq);
    return buffer.toList();
  }

  public static <T> List<T> list(scala.collection.Iterable<? extends T> values) {
    List<T> list = new ArrayList<>();
    for (scala.collection.Iterator<? extends T> each = values.iterator(); each.hasNext(); ) {
      list.add(each.next());
    }
    return list;
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> values) {
    scala.collection.immutable.Map<K, V> map = scala.collection.immutable.Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : values.entrySet()) {
      map = map.updated(entry.getKey(), entry.getValue());
    }
    return map;
  }

  public static <T> scala.reflect.ClassTag<T> classTag(Class<T> type) {
    return scala.reflect.ClassTag$.MODULE$.apply(type);
  }

  /** Throws a checked exception undeclared, as Scala does and as Spark's callers expect. */
  @SuppressWarnings("unchecked")
  public static <E extends Throwable> RuntimeException throwUnchecked(Throwable exception)
      throws E {
    throw (E) exception;
  }
}
