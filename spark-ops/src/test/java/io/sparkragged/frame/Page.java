package io.sparkragged.frame;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import scala.Console;

/** A page of the manual whose examples a test repeats. White space is left out throughout. */
record Page(String name) {
  void assertJavaIsIn(Class<?> test) throws IOException {
    Path source = Path.of("src/test/java", test.getName().replace('.', '/') + ".java");
    assertThat(Files.readString(source).replaceAll("\\s", "")).contains(blocks("java"));
  }

  String[] blocks(String language) throws IOException {
    return blocksAsWritten(language).stream()
        .map(block -> block.replaceAll("\\s", ""))
        .toArray(String[]::new);
  }

  List<String> blocksAsWritten(String language) throws IOException {
    return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
        .matcher(Files.readString(Path.of("../docs", name)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  static String printed(Example example) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console.withOut(
        new PrintStream(out, true, UTF_8),
        () -> {
          try {
            example.run();
            return null;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return out.toString(UTF_8).replaceAll("\\s", "");
  }

  interface Example {
    void run() throws IOException;
  }
}
