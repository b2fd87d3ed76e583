package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.runtime.AbstractFunction1;

/**
 * Lets {@code ignoreCorruptFiles} pass over damage alone. Under that setting Spark ends a file at
 * nearly any RuntimeException or IOException, so other failures leave as an exception of neither
 * class.
 */
public final class DamageFilter extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Function1<PartitionedFile, Iterator<InternalRow>> reader;
  private final Diagnosis diagnosis;

  /** Tells a format's damaged files from its other failures. */
  public interface Diagnosis extends Serializable {
    boolean isDamage(Throwable failure);
  }

  private DamageFilter(
      Function1<PartitionedFile, Iterator<InternalRow>> reader, Diagnosis diagnosis) {
    this.reader = reader;
    this.diagnosis = diagnosis;
  }

  public static Function1<PartitionedFile, Iterator<InternalRow>> around(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      Map<String, String> options,
      Diagnosis diagnosis) {
    return new FileSourceOptions(options).ignoreCorruptFiles()
        ? new DamageFilter(reader, diagnosis)
        : reader;
  }

  /** Spark takes batches where the type says rows. */
  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> apply(PartitionedFile file) {
    try {
      Iterator<?> output = new Output(reader.apply(file), file);
      return (Iterator<InternalRow>) output;
    } catch (Exception failure) {
      throw rethrow(failure, file);
    }
  }

  private RuntimeException rethrow(Exception failure, PartitionedFile file) {
    // Spark applies ignoreMissingFiles, but only to the bare exception.
    FileNotFoundException missing =
        ExceptionUtils.throwableOfType(failure, FileNotFoundException.class);
    if (missing != null) {
      return Scala.throwUnchecked(missing);
    }
    return Scala.throwUnchecked(
        diagnosis.isDamage(failure)
            ? failure
            : new SparkException(
                "ignoreCorruptFiles does not skip %s, as this is no sign of damage: %s"
                    .formatted(file.toPath(), failure),
                failure));
  }

  private final class Output extends AbstractIterator<Object> implements Closeable {
    private final Iterator<?> rows;
    private final PartitionedFile file;

    Output(Iterator<?> rows, PartitionedFile file) {
      this.rows = rows;
      this.file = file;
    }

    @Override
    public boolean hasNext() {
      try {
        return rows.hasNext();
      } catch (Exception failure) {
        throw rethrow(failure, file);
      }
    }

    @Override
    public Object next() {
      try {
        return rows.next();
      } catch (Exception failure) {
        throw rethrow(failure, file);
      }
    }

    @Override
    public void close() throws IOException {
      if (rows instanceof Closeable open) {
        open.close();
      }
    }
  }
}
