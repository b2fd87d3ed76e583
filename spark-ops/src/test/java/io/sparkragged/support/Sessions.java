package io.sparkragged.support;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensionsProvider;

/** Sessions other than the one that a test is handed. */
public final class Sessions {
  private Sessions() {}

  /** A session on the running context, built as if the library's jar had been added later. */
  public static SparkSession withoutExtensions() {
    Thread thread = Thread.currentThread();
    ClassLoader loader = thread.getContextClassLoader();
    SparkSession defaultSession = SparkSession.getDefaultSession().get();
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    thread.setContextClassLoader(
        new ClassLoader(loader) {
          @Override
          public Enumeration<URL> getResources(String name) throws IOException {
            return name.endsWith(SparkSessionExtensionsProvider.class.getName())
                ? Collections.emptyEnumeration()
                : super.getResources(name);
          }
        });
    try {
      return SparkSession.builder().getOrCreate();
    } finally {
      thread.setContextClassLoader(loader);
      SparkSession.setDefaultSession(defaultSession);
    }
  }
}
