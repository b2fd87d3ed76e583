package io.sparkragged.formats.internal.parquet;

import com.github.luben.zstd.ZstdIOException;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.parquet.crypto.ParquetCryptoRuntimeException;
import org.apache.parquet.hadoop.BadConfigurationException;
import org.apache.parquet.schema.IncompatibleSchemaModificationException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.execution.datasources.SchemaColumnConvertNotSupportedException;
import org.xerial.snappy.SnappyIOException;

/**
 * Decides whether a Parquet scan failed because the file is damaged. Damaged bytes can make the
 * libraries throw anything, so a failure counts as damage unless it has another known cause.
 */
final class ParquetDamage {
  /**
   * A schema that does not fit, a value out of range, a missing key or codec, too little memory.
   */
  private static final List<Class<?>> NOT_DAMAGE =
      List.of(
          SchemaColumnConvertNotSupportedException.class,
          RefusedColumnException.class,
          IncompatibleSchemaModificationException.class,
          ClassCastException.class,
          UnsupportedOperationException.class,
          SparkThrowable.class,
          ArithmeticException.class,
          ParquetCryptoRuntimeException.class,
          BadConfigurationException.class,
          OutOfMemoryError.class);

  private static final List<Class<?>> BAD_BYTES =
      List.of(
          EOFException.class,
          ChecksumException.class,
          ZipException.class,
          ZstdIOException.class,
          SnappyIOException.class);

  private ParquetDamage() {}

  static boolean isDamage(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .noneMatch(cause -> isAny(NOT_DAMAGE, cause) || isFileSystemFailure(cause));
  }

  /** Decoders also throw a plain IOException, so for that class the stack trace decides. */
  private static boolean isFileSystemFailure(Throwable cause) {
    return cause instanceof IOException
        && !isAny(BAD_BYTES, cause)
        && (cause.getClass() != IOException.class
            || Arrays.stream(cause.getStackTrace())
                .map(StackTraceElement::getClassName)
                .anyMatch(name -> name.matches(".*(SeekableInputStream|HadoopInputFile).*")));
  }

  private static boolean isAny(List<Class<?>> classes, Throwable cause) {
    return classes.stream().anyMatch(type -> type.isInstance(cause));
  }
}
