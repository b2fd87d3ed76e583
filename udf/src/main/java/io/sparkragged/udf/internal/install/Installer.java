package io.sparkragged.udf.internal.install;

import io.sparkragged.bridge.internal.Queries;
import io.sparkragged.bridge.internal.shim.FunctionNames;
import io.sparkragged.bridge.internal.shim.Rdds;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.bridge.internal.shim.SparkLine;
import io.sparkragged.kernels.internal.aggregate.BatchReducer;
import io.sparkragged.kernels.internal.aggregate.PartitionKernel;
import io.sparkragged.udf.internal.function.ArgumentConversion;
import io.sparkragged.udf.internal.function.BoundFunction;
import io.sparkragged.udf.internal.function.Parameter;
import io.sparkragged.udf.internal.function.UnboundFunction;
import io.sparkragged.udf.internal.plan.AfterOptimizer;
import io.sparkragged.udf.internal.plan.ComputedColumnStrategy;
import io.sparkragged.udf.internal.plan.EventJoin;
import io.sparkragged.udf.internal.plan.GeneratorStrategy;
import io.sparkragged.udf.internal.plan.GroupingStrategy;
import io.sparkragged.udf.internal.plan.MapBatches;
import io.sparkragged.udf.internal.plan.ProjectionStrategy;
import io.sparkragged.udf.internal.plan.Sweep;
import io.sparkragged.udf.internal.plan.WindowStrategy;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Adds functions and the planning that they need to Spark. Doing so twice changes nothing. */
public final class Installer {
  private static final Set<SparkSessionExtensions> EXTENDED =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private static final List<SparkStrategy> STRATEGIES =
      List.of(
          new ProjectionStrategy(),
          new GroupingStrategy(),
          new WindowStrategy(),
          new GeneratorStrategy(),
          new ComputedColumnStrategy(),
          new MapBatches.Strategy(),
          new Sweep.Strategy());
  private static final List<Rule<LogicalPlan>> OPTIMIZATIONS = List.of(AfterOptimizer.RULE);

  private static final String CONVERTED = "ragged_converted";

  private Installer() {}

  /** Extends the SparkSessions that are about to be built. */
  public static void extend(SparkSessionExtensions extensions, List<UnboundFunction> definitions) {
    if (!EXTENDED.add(extensions)) {
      return;
    }
    if (FunctionNames.areQualified()) {
      for (SqlFunction function : SqlFunction.of(definitions)) {
        extensions.injectFunction(
            new scala.Tuple3<>(
                new FunctionIdentifier(function.name()),
                function.info(),
                arguments -> function.resolve(Scala.list(arguments))));
      }
    } else {
      declareBuiltIn(definitions);
    }
    STRATEGIES.forEach(strategy -> extensions.injectPlannerStrategy(spark -> strategy));
    // No extension point comes after the optimizer's last batch, and a session's own list of such
    // rules is out of reach until the session is built.
    extensions.injectCheckRule(
        spark ->
            plan -> {
              addOptimizations(spark);
              return scala.runtime.BoxedUnit.UNIT;
            });
    NormalizationRules.addTo(extensions);
  }

  /** Extends a SparkSession that is already running. */
  public static synchronized void register(SparkSession spark, List<UnboundFunction> definitions) {
    SparkLine.check();
    if (!FunctionNames.areQualified()) {
      declareBuiltIn(definitions);
    }
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    for (SqlFunction function : SqlFunction.of(definitions)) {
      FunctionIdentifier name = FunctionNames.builtIn(function.name());
      if (!registry.lookupFunction(name).exists(SqlFunction::isOurs)) {
        registry.registerFunction(
            name, function.info(), arguments -> function.resolve(Scala.list(arguments)));
      }
    }
    NormalizationRules.addTo(spark);
    ExperimentalMethods methods = spark.experimental();
    methods.extraStrategies_$eq(Scala.seq(union(methods.extraStrategies(), STRATEGIES)));
    addOptimizations(spark);
  }

  private static void addOptimizations(SparkSession spark) {
    ExperimentalMethods methods = spark.experimental();
    if (!Scala.list(methods.extraOptimizations()).containsAll(OPTIMIZATIONS)) {
      methods.extraOptimizations_$eq(Scala.seq(union(methods.extraOptimizations(), OPTIMIZATIONS)));
    }
  }

  /**
   * Before Spark 4.2, a stored view or SQL function can call only what the JVM's one registry of
   * built-in functions has. Each new session copies that registry, so a call checks its session.
   */
  private static synchronized void declareBuiltIn(List<UnboundFunction> definitions) {
    FunctionRegistry builtIn = FunctionRegistry.builtin();
    for (SqlFunction function : SqlFunction.of(definitions)) {
      FunctionIdentifier name = FunctionNames.builtIn(function.name());
      if (!builtIn.lookupFunction(name).exists(SqlFunction::isOurs)) {
        builtIn.registerFunction(
            name,
            function.info(),
            arguments -> {
              if (!SparkSession.getActiveSession().forall(Installer::isOn)) {
                throw Scala.throwUnchecked(function.notTurnedOn());
              }
              return function.resolve(Scala.list(arguments));
            });
      }
    }
  }

  private static boolean isOn(SparkSession spark) {
    return Scala.list(spark.sessionState().planner().strategies()).containsAll(STRATEGIES);
  }

  /** Adds a user's function. DataFrame operations call others by name, so only a UDF gives way. */
  public static synchronized void registerUdf(SparkSession spark, UnboundFunction user) {
    SqlFunction function = new SqlFunction(user, user.name());
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    FunctionIdentifier name = FunctionNames.builtIn(function.name());
    boolean isSparks =
        FunctionRegistry.expressions().contains(user.name().toLowerCase(Locale.ROOT));
    if (isSparks || registry.lookupFunction(name).exists(SqlFunction::isOurs)) {
      throw new IllegalArgumentException(
          "%s is a function of %s; choose another name"
              .formatted(user.name(), isSparks ? "Spark" : "spark-ragged"));
    }
    register(spark, List.of());
    // Where names are qualified, a temporary function lives apart from the built-in ones.
    FunctionIdentifier temporary =
        new FunctionIdentifier(
            user.name(), name.database().map(builtIn -> "session"), name.catalog());
    registry.registerFunction(
        temporary, function.userInfo(), given -> function.resolve(Scala.list(given)));
  }

  /**
   * Adds or replaces a column with a call of a function that has no name in SQL. Calls with the
   * same label, table and arguments count as one.
   */
  public static Dataset<Row> withColumn(
      Dataset<Row> rows,
      String columnName,
      String label,
      BoundFunction bound,
      Column... arguments) {
    register(rows.sparkSession(), List.of());
    List<Parameter> parameters = Collections.nCopies(arguments.length, Parameter.column("input"));
    SqlFunction function =
        new SqlFunction(
            new UnboundFunction(label, parameters, "", List.of(), given -> bound), label);
    FunctionIdentifier name =
        FunctionNames.builtIn("ragged_" + UUID.randomUUID().toString().replace('-', '_'));
    FunctionRegistry registry = rows.sparkSession().sessionState().functionRegistry();
    registry.registerFunction(name, function.info(), given -> function.resolve(Scala.list(given)));
    try {
      // Some writers analyze a DataFrame's last step again, so that step must not hold the name.
      return rows.withColumn(columnName, functions.call_function(name.funcName(), arguments))
          .select("*");
    } finally {
      registry.dropFunction(name);
    }
  }

  /**
   * Returns a column after its {@link ArgumentConversion}, for use in this session.
   *
   * @param user the operation that an error starts with
   * @param name what an error calls the column
   */
  public static synchronized Column converted(
      SparkSession spark, Column numbers, String user, String name) {
    register(spark, List.of());
    FunctionRegistry registry = spark.sessionState().functionRegistry();
    if (!registry.functionExists(FunctionNames.builtIn(CONVERTED))) {
      registry.registerFunction(
          FunctionNames.builtIn(CONVERTED),
          new ExpressionInfo(ArgumentConversion.class.getName(), CONVERTED),
          given ->
              converted(
                  given.apply(0),
                  given.apply(1).eval(null).toString(),
                  given.apply(2).eval(null).toString()));
    }
    return functions.call_function(CONVERTED, numbers, functions.lit(user), functions.lit(name));
  }

  private static Expression converted(Expression numbers, String user, String name) {
    DataType type = numbers.dataType();
    return ArgumentConversion.givesIntegers(type) || ArgumentConversion.givesArrays(type)
        ? CallResolver.convert(user, numbers, ArgumentConversion.of(name, type, false))
        : numbers;
  }

  /** Returns the rows that a kernel makes of each partition's Arrow batches. */
  public static Dataset<Row> mapBatches(
      Dataset<Row> rows, PartitionKernel.Factory kernels, StructType result) {
    register(rows.sparkSession(), List.of());
    return Rdds.toDataFrame(rows, MapBatches.of(kernels, result, rows.queryExecution().analyzed()));
  }

  /** Adds lists of events to rows, both of which have the columns that {@link EventJoin} reads. */
  public static Dataset<Row> joinEvents(
      Dataset<Row> rows, Dataset<Row> events, EventJoin.Matching matching, List<String> listNames) {
    register(rows.sparkSession(), List.of());
    return Rdds.toDataFrame(
        rows,
        EventJoin.of(
            matching,
            listNames,
            rows.queryExecution().analyzed(),
            events.queryExecution().analyzed()));
  }

  /** Runs an action on the blocks that a reducer makes of each partition's Arrow batches. */
  public static <T> T reduce(
      Dataset<Row> rows, BatchReducer.Factory reducers, Function<JavaRDD<byte[]>, T> action) {
    StructType block = new StructType().add("block", DataTypes.BinaryType, false);
    return Queries.run(
        mapBatches(rows, reducers, block).queryExecution(),
        "reduce",
        blocks -> action.apply(blocks.toJavaRDD().map(row -> row.getBinary(0))));
  }

  private static <T> List<T> union(scala.collection.Seq<T> present, List<T> ours) {
    return Stream.concat(Scala.list(present).stream(), ours.stream()).distinct().toList();
  }
}
