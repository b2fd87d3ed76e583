package io.sparkragged.bridge.internal.shim;

import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;

/** From Spark 4.2 a registry takes only qualified names, which an extension must leave to Spark. */
public final class FunctionNames {
  private FunctionNames() {}

  /** Returns a name as the registry spells those of Spark's own functions. */
  public static FunctionIdentifier builtIn(String name) {
    FunctionIdentifier sample = FunctionRegistry.functionSet().head();
    return new FunctionIdentifier(name, sample.database(), sample.catalog());
  }

  public static boolean areQualified() {
    return FunctionRegistry.functionSet().head().database().isDefined();
  }
}
