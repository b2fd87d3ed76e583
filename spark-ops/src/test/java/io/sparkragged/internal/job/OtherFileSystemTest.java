package io.sparkragged.internal.job;

import static io.sparkragged.internal.job.Run.transform;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs on a file system whose paths mean nothing to the local one, under awkward names. */
@ExtendWith(LocalSpark.class)
class OtherFileSystemTest {
  @ParameterizedTest
  @ValueSource(strings = {"arrow", "tfrecord", "csv"})
  void writesAndReads(String format, SparkSession spark, @TempDir Path folder) throws IOException {
    Path input = Files.writeString(folder.resolve("in.csv"), "ids,p\n[1 2],a %41 [b]\n[],c\n");
    Configuration hadoop = spark.sparkContext().hadoopConfiguration();
    String link = "fs.viewfs.mounttable." + format + ".link./mounted";
    hadoop.set(link, folder.toUri().toString());
    try {
      String name = "a b [1] 100% %20." + format;
      String output = "viewfs://" + format + "/mounted/" + name;
      transform(spark, input, "--output", output).assertSucceeded();
      assertThat(folder.resolve(name)).isDirectory();
      assertThat(transform(spark, output).table())
          .containsExactly("ids|p", "[1, 2]|a %41 [b]", "[]|c");
    } finally {
      hadoop.unset(link);
    }
  }
}
