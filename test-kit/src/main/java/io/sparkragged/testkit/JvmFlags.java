package io.sparkragged.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Predicate;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/** The flags that {@code spark-submit} passes, without which Spark and Arrow fail obscurely. */
final class JvmFlags {
  private static final List<String> OPENED =
      List.of("java.lang.invoke", "java.nio", "java.util", "sun.nio.ch", "sun.util.calendar");
  private static final String NETTY = "io.netty.tryReflectionSetAccessible";

  private JvmFlags() {}

  static void check() {
    Module base = Object.class.getModule();
    check(
        name -> base.isOpen(name, JvmFlags.class.getModule()),
        System.getProperties(),
        Runtime.version().feature());
  }

  static void check(Predicate<String> isOpen, Properties properties, int javaVersion) {
    List<String> missing = new ArrayList<>();
    OPENED.stream()
        .filter(isOpen.negate())
        .forEach(name -> missing.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    if (!Boolean.parseBoolean(properties.getProperty(NETTY))) {
      missing.add("-D" + NETTY + "=true");
    }
    if (javaVersion >= 25
        && !"allow".equals(properties.getProperty("sun.misc.unsafe.memory.access"))) {
      missing.add("--sun-misc-unsafe-memory-access=allow");
    }
    if (!missing.isEmpty()) {
      throw new ExtensionConfigurationException(
          "Spark and Arrow need these JVM flags; with Maven, add them to Surefire's argLine: "
              + String.join(" ", missing));
    }
  }
}
