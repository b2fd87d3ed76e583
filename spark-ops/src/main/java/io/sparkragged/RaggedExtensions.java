package io.sparkragged;

import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.install.Installer;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/**
 * Turns the library on, as {@code spark.sql.extensions=io.sparkragged.RaggedExtensions}. Spark also
 * finds it by itself when the jar is given with {@code --jars}.
 */
public final class RaggedExtensions implements SparkSessionExtensionsProvider {
  @Override
  public scala.runtime.BoxedUnit apply(SparkSessionExtensions extensions) {
    if (SparkLine.checkOrFailQueries(extensions)) {
      Installer.extend(extensions, FunctionCatalog.all());
    }
    return scala.runtime.BoxedUnit.UNIT;
  }
}
