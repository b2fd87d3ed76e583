package io.sparkragged.udf;

import io.sparkragged.udf.internal.install.Installer;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A vectorized user-defined function: an {@link ArrowFunction} with a name and types. It runs as
 * the library's own functions do, on whole batches wherever Spark would evaluate it for every row,
 * and on batches of one row elsewhere.
 *
 * <pre>{@code
 * ArrowUdf udf = ArrowUdf.of("center", "scores array<double>", "array<double>", new Center());
 * udf.register(spark);
 * spark.sql("SELECT center(scores) FROM sessions");
 * sessions.select(udf.apply(col("scores")));
 * }</pre>
 *
 * <p>Instances are immutable, and one can be registered on many sessions.
 */
public final class ArrowUdf {
  private final UserFunction function;

  private ArrowUdf(UserFunction function) {
    this.function = function;
  }

  /**
   * Defines a deterministic function. The code is serialized now, so later changes to the object do
   * not reach it.
   *
   * @param name letters, digits and underscores; letter case does not matter in a query
   * @param parameters the name and type of each, at least one; their nullability is ignored
   * @param resultType where it forbids NULL elements, values or fields, that is checked
   * @param code what computes a batch
   * @throws IllegalArgumentException if a name or a type cannot be used, or if {@code code} cannot
   *     be serialized
   */
  public static ArrowUdf of(
      String name, StructType parameters, DataType resultType, ArrowFunction code) {
    return new ArrowUdf(UserFunction.of(name, parameters, resultType, code));
  }

  /**
   * Like {@link #of(String, StructType, DataType, ArrowFunction)}, with the types as SQL writes
   * them.
   *
   * @param parameters such as {@code "ids array<bigint>, n int"}
   * @param resultType such as {@code "array<bigint>"}
   */
  public static ArrowUdf of(String name, String parameters, String resultType, ArrowFunction code) {
    return of(name, StructType.fromDDL(parameters), DataType.fromDDL(resultType), code);
  }

  /** Returns a copy whose calls Spark neither merges nor moves, for random results or state. */
  public ArrowUdf asNondeterministic() {
    return new ArrowUdf(function.asNondeterministic());
  }

  /**
   * Makes this a temporary function of the session, in place of any UDF of that name. DataFrames
   * that exist already keep the function that they were made with.
   *
   * @throws IllegalArgumentException if Spark or this library has a function of that name
   */
  public void register(SparkSession spark) {
    Installer.registerUdf(spark, function.definition());
  }

  /** Returns a call of the function that is registered under this one's name. */
  public Column apply(Column... arguments) {
    return functions.call_function("`" + function.name() + "`", arguments);
  }
}
