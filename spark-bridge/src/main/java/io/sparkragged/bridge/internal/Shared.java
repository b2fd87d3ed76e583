package io.sparkragged.bridge.internal;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectOutput;
import java.io.Serializable;
import java.util.Objects;
import org.apache.hadoop.io.Writable;
import org.apache.spark.SerializableWritable;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * A read-only value of which each executor has one copy, held in Spark's storage memory until no
 * plan or object refers to it. This handle is small, and is compared by the broadcast's number.
 *
 * <p>The value travels by Java serialization whatever spark.serializer says. Kryo may refuse every
 * class that is not registered, and Spark registers {@link SerializableWritable} for that.
 */
public final class Shared<T extends Serializable> implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Broadcast<SerializableWritable<Box>> broadcast;

  public Shared(SparkSession spark, T value) {
    Box box = new Box();
    box.content = value;
    broadcast =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableWritable<>(box));
  }

  /** Returns a number that no other broadcast of this application has. */
  public long id() {
    return broadcast.id();
  }

  @SuppressWarnings("unchecked")
  public T value() {
    return (T) Objects.requireNonNull(broadcast.value().value().content);
  }

  /** Frees the value now, for a caller that knows that nothing will read it again. */
  public void destroy() {
    broadcast.destroy();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Shared<?> that && id() == that.id();
  }

  @Override
  public int hashCode() {
    return Long.hashCode(id());
  }

  @Override
  public String toString() {
    return broadcast.toString();
  }

  /** Is handed the object streams that carry the {@link SerializableWritable} around it. */
  private static final class Box implements Writable {
    private @Nullable Object content;

    @Override
    public void write(DataOutput out) throws IOException {
      ((ObjectOutput) out).writeObject(content);
    }

    @Override
    public void readFields(DataInput in) throws IOException {
      try {
        content = ((ObjectInput) in).readObject();
      } catch (ClassNotFoundException missing) {
        throw new IOException(missing);
      }
    }
  }
}
