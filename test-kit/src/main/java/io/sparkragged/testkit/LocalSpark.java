package io.sparkragged.testkit;

import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Hands each test a local {@link SparkSession}, and fails a test that leaves Arrow memory behind.
 *
 * <pre>
 * &#64;ExtendWith(LocalSpark.class)
 * class RangeTest {
 *   &#64;Test
 *   void counts(SparkSession spark) {
 *     assertEquals(3, spark.range(3).count());
 *   }
 * }
 * </pre>
 *
 * <p>All tests share one SparkContext on two threads. Each gets a session of its own, the same one
 * as its {@code @BeforeEach} and {@code @AfterEach} methods, so settings, temporary views and
 * cached data do not reach the next test. Session extensions that announce themselves on the class
 * path, as this library does, are on.
 *
 * <p>Arrow memory is counted for the whole JVM, so tests must not run in parallel. If the JVM lacks
 * flags that Spark or Arrow need, each test fails with a list of them.
 */
public final class LocalSpark implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(LocalSpark.class);

  /** Called by JUnit. */
  public LocalSpark() {}

  @Override
  public void beforeEach(ExtensionContext context) {
    SparkSession.setActiveSession(session(context));
    context.getStore(NAMESPACE).put(ArrowLeakCheck.class, ArrowLeakCheck.start());
  }

  @Override
  public void afterEach(ExtensionContext context) throws InterruptedException {
    SparkSession session = session(context);
    if (!session.sparkContext().isStopped()) {
      session.catalog().clearCache();
    }
    SparkSession.clearActiveSession();
    ArrowLeakCheck check =
        context.getStore(NAMESPACE).remove(ArrowLeakCheck.class, ArrowLeakCheck.class);
    if (check != null) {
      check.assertNothingLeft();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == SparkSession.class;
  }

  @Override
  public SparkSession resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return session(context);
  }

  private static SparkSession session(ExtensionContext context) {
    SharedContext shared =
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(
                SharedContext.class, key -> new SharedContext(), SharedContext.class);
    // A store falls back on its parent's, so a fixed key would hand every test the session of a
    // @BeforeAll method.
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(
            context.getUniqueId(), key -> new Held(shared.newSession()), Held.class)
        .session();
  }

  /** JUnit closes what it stores, and closing a session would stop the shared context. */
  private record Held(SparkSession session) {}
}
