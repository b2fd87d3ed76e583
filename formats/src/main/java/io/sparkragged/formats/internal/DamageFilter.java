package io.sparkragged.formats.internal;

import io.sparkragged.bridge.internal.shim.Scala;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.runtime.AbstractFunction1;

/**
 * Lets {@code ignoreCorruptFiles} pass over damage alone. Under that setting Spark ends a file at
 * nearly any RuntimeException or IOException, so other failures leave as an exception of neither
 * class. Without the setting, damage and our own refusals leave as a {@link ScanException}.
 */
public final class DamageFilter extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;

  private final Function1<PartitionedFile, Iterator<InternalRow>> reader;
  private final Diagnosis diagnosis;
  private final boolean skipsDamage;

  /** Tells a format's damaged files from its other failures. */
  public interface Diagnosis extends Serializable {
    boolean isDamage(Throwable failure);
  }

  private DamageFilter(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      Diagnosis diagnosis,
      boolean skipsDamage) {
    this.reader = reader;
    this.skipsDamage = skipsDamage;
    this.diagnosis = diagnosis;
  }

  public static Function1<PartitionedFile, Iterator<InternalRow>> around(
      Function1<PartitionedFile, Iterator<InternalRow>> reader,
      Map<String, String> options,
      Diagnosis diagnosis) {
    return new DamageFilter(reader, diagnosis, new FileSourceOptions(options).ignoreCorruptFiles());
  }

  /** Spark takes batches where the type says rows. */
  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> apply(PartitionedFile file) {
    Iterator<?> output = new Output(file);
    return (Iterator<InternalRow>) output;
  }

  private ScanException explainOrThrow(Exception failure, PartitionedFile file) {
    if (skipsDamage) {
      throw rethrow(failure, file);
    } else if (failure instanceof FileException || diagnosis.isDamage(failure)) {
      return new ScanException(file, failure);
    }
    throw Scala.throwUnchecked(failure);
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
    private final PartitionedFile file;
    private Iterator<?> rows = Scala.seq(List.of()).iterator();

    /** It waits for next(), since Spark hides what hasNext() throws behind an error of its own. */
    private @Nullable ScanException pending;

    Output(PartitionedFile file) {
      this.file = file;
      try {
        rows = reader.apply(file);
      } catch (Exception failure) {
        pending = explainOrThrow(failure, file);
      }
    }

    @Override
    public boolean hasNext() {
      try {
        return pending != null || rows.hasNext();
      } catch (Exception failure) {
        pending = explainOrThrow(failure, file);
        return true;
      }
    }

    @Override
    public Object next() {
      if (pending != null) {
        throw Scala.throwUnchecked(pending);
      }
      try {
        return rows.next();
      } catch (Exception failure) {
        throw Scala.throwUnchecked(explainOrThrow(failure, file));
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
