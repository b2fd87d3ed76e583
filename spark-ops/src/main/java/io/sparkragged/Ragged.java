package io.sparkragged;

import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.udf.internal.install.Installer;
import org.apache.spark.sql.SparkSession;

/** Turns the library on in a SparkSession that is already running. */
public final class Ragged {
  private Ragged() {}

  /**
   * Registers all functions and their batch operators, as {@link RaggedExtensions} does when a
   * SparkSession is built. It is harmless to call this again, or where the extensions are on.
   */
  public static void register(SparkSession spark) {
    SparkLine.check();
    Installer.register(spark, FunctionCatalog.all());
  }
}
