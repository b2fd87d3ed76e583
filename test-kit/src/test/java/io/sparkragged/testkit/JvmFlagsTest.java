package io.sparkragged.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Properties;
import org.junit.jupiter.api.Test;

class JvmFlagsTest {
  @Test
  void namesJustTheMissingFlags() {
    assertThatThrownBy(() -> JvmFlags.check(name -> !name.equals("java.nio"), new Properties(), 17))
        .hasMessageEndingWith(
            ": --add-opens=java.base/java.nio=ALL-UNNAMED"
                + " -Dio.netty.tryReflectionSetAccessible=true");
  }

  @Test
  void aRecentJdkNeedsOneMore() {
    Properties properties = new Properties();
    properties.setProperty("io.netty.tryReflectionSetAccessible", "true");
    JvmFlags.check(name -> true, properties, 21);
    assertThatThrownBy(() -> JvmFlags.check(name -> true, properties, 25))
        .hasMessageEndingWith(": --sun-misc-unsafe-memory-access=allow");
  }
}
