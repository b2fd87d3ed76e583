package io.sparkragged.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.internal.function.FunctionCatalog;
import io.sparkragged.testkit.LocalSpark;
import io.sparkragged.udf.internal.function.UnboundFunction;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Keeps what is generated from the definitions current and true. To write the files anew:
 *
 * <pre>
 * ./mvnw test -Dtest=GeneratedFilesTest -Dsurefire.failIfNoSpecifiedTests=false -Dregenerate
 * </pre>
 */
@ExtendWith(LocalSpark.class)
class GeneratedFilesTest {
  @Test
  void javaWrappersAreCurrent() throws IOException {
    assertCurrent(Path.of("src/main/java/io/sparkragged/functions.java"), JavaWrappers.source());
  }

  @Test
  void pythonWrappersAreCurrent() throws IOException {
    assertCurrent(Path.of("src/main/python/spark_ragged/functions.py"), PythonWrappers.source());
  }

  @Test
  void referencePageIsCurrent() throws IOException {
    assertCurrent(Path.of("../docs/functions.md"), FunctionReference.page());
  }

  @Test
  void examplesGiveWhatTheyShow(SparkSession spark) {
    for (UnboundFunction function : FunctionCatalog.all()) {
      assertThat(function.examples()).as(function.name()).isNotEmpty();
      for (UnboundFunction.Example example : function.examples()) {
        Row row = spark.sql("SELECT string((SELECT " + example.query() + "))").head();
        assertThat(row.getString(0)).as(example.query()).isEqualTo(example.result());
      }
    }
  }

  private static void assertCurrent(Path file, String expected) throws IOException {
    if (Boolean.getBoolean("regenerate")) {
      Files.writeString(file, expected);
    }
    assertThat(file)
        .as("%s is stale: see GeneratedFilesTest", file)
        .usingCharset(StandardCharsets.UTF_8)
        .hasContent(expected);
  }
}
