package io.sparkragged.bridge.internal;

import io.sparkragged.bridge.internal.shim.FunctionNames;
import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.View;

/** Passes DataFrames by name between a session and a client that can only send it queries. */
public final class NamedFrames {
  private NamedFrames() {}

  /** Returns the DataFrame of a temporary view, which is gone afterwards. */
  public static Dataset<Row> takeView(SparkSession spark, String name) {
    SessionCatalog catalog = spark.sessionState().catalog();
    View view = catalog.getTempView(name).get();
    // Spark's public way to drop a view would also evict its rows from the cache.
    catalog.dropTempView(name);
    return Rdds.toDataFrame(spark.emptyDataFrame(), view.child());
  }

  /** Makes {@code SELECT * FROM function('name')} give the DataFrame of that name. */
  public static void serve(
      SparkSession spark, String function, Function<String, Dataset<Row>> frames) {
    spark
        .sessionState()
        .tableFunctionRegistry()
        .registerFunction(
            FunctionNames.builtIn(function),
            new ExpressionInfo(NamedFrames.class.getName(), function),
            given -> frames.apply(given.head().eval(null).toString()).queryExecution().analyzed());
  }

  /** Returns the columns of a DataFrame that selects nothing but constants. */
  public static List<Column> constants(Dataset<Row> row) {
    return Scala.<NamedExpression>list(((Project) row.queryExecution().analyzed()).projectList())
        .stream()
        .map(
            named ->
                Rdds.toColumn(named instanceof Alias alias ? alias.child() : (Expression) named))
        .toList();
  }
}
