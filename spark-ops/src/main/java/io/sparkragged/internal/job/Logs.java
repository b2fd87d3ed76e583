package io.sparkragged.internal.job;

import java.net.URI;
import java.net.URL;
import java.util.Objects;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.DefaultConfiguration;

/** Keeps Spark's log from burying what a job has to say. */
final class Logs {
  private Logs() {}

  /** Turns the log off, unless the user has a Log4j configuration of their own. */
  static void quietUnlessConfigured() {
    if (LogManager.getContext(false) instanceof LoggerContext context
        && isDefault(context.getConfiguration())) {
      URL quiet = Objects.requireNonNull(Logs.class.getResource("quiet-log4j2.properties"));
      context.setConfigLocation(URI.create(quiet.toString()));
      // Under spark-submit, Spark loads its default again when it first logs.
      context.addPropertyChangeListener(
          change -> {
            if (isDefault(context.getConfiguration())) {
              silence();
            }
          });
    }
  }

  /** Turns the log off, whoever configured it. */
  static void silence() {
    if (LogManager.getContext(false) instanceof LoggerContext) {
      Configurator.setAllLevels(LogManager.ROOT_LOGGER_NAME, Level.OFF);
    }
  }

  private static boolean isDefault(Configuration configuration) {
    String location = configuration.getConfigurationSource().getLocation();
    return configuration instanceof DefaultConfiguration
        || (location != null && location.contains("!/org/apache/spark/log4j2"));
  }
}
