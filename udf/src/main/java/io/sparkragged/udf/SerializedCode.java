package io.sparkragged.udf;

import java.io.ByteArrayInputStream;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.UUID;
import org.apache.arrow.vector.FieldVector;
import org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.apache.commons.lang3.SerializationException;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/**
 * A user's code as it was when the function was defined. Spark deserializes a plan for each task,
 * so each task has its own copy of this object, and with it one instance of the code.
 */
final class SerializedCode implements Serializable {
  private static final long serialVersionUID = 1L;

  private final UUID id = UUID.randomUUID();
  private final byte[] bytes;

  /** Known on the driver only. A task's thread has the loader that sees the application's jars. */
  private final transient @Nullable ClassLoader loader;

  private transient @Nullable ArrowFunction instance;

  SerializedCode(String name, ArrowFunction code) {
    loader = code.getClass().getClassLoader();
    try {
      bytes = SerializationUtils.serialize(code);
    } catch (SerializationException e) {
      throw new IllegalArgumentException(
          name
              + ": the function and all that it captures must be serializable, but: "
              + e.getMessage(),
          e);
    }
  }

  /** It is synchronized because the driver's one instance serves all queries on literal rows. */
  synchronized @Nullable FieldVector apply(ArrowBatch batch) throws Exception {
    if (instance == null) {
      ClassLoader classes =
          loader == null ? Thread.currentThread().getContextClassLoader() : loader;
      try (ObjectInputStream in =
          new ClassLoaderObjectInputStream(classes, new ByteArrayInputStream(bytes))) {
        instance = (ArrowFunction) in.readObject();
      }
    }
    return instance.apply(batch);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SerializedCode that && id.equals(that.id);
  }

  @Override
  public int hashCode() {
    return id.hashCode();
  }
}
