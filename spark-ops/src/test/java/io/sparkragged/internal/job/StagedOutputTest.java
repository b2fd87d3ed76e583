package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sparkragged.testkit.LocalSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class StagedOutputTest {
  private static final String IMPLEMENTATION = "fs.store.impl";

  @TempDir java.nio.file.Path folder;
  private JobContext context;
  private Store store;
  private StagedOutput output;

  /** Renames file by file, as an object store does, and can break off after the first file. */
  static final class Store extends RawLocalFileSystem {
    int renamesUntilFailure = Integer.MAX_VALUE;

    @Override
    public URI getUri() {
      return URI.create("store:///");
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
      if (--renamesUntilFailure != 0) {
        return super.rename(from, to);
      }
      mkdirs(to);
      String first = listStatus(from)[0].getPath().getName();
      super.rename(new Path(from, first), new Path(to, first));
      throw new IOException("Connection reset");
    }
  }

  @BeforeEach
  void writeOldOutput(SparkSession spark) throws IOException {
    PrintStream ignored = new PrintStream(new ByteArrayOutputStream(), true, UTF_8);
    context = new JobContext(spark, ignored, ignored);
    context.hadoop().setClass(IMPLEMENTATION, Store.class, FileSystem.class);
    Path target = new Path("store", null, folder.resolve("out").toString());
    store = (Store) target.getFileSystem(context.hadoop());
    output = new StagedOutput(context, target, true);
    create(target, "old-1", "old-2");
  }

  @AfterEach
  void forgetTheStore() throws IOException {
    store.close();
    context.hadoop().unset(IMPLEMENTATION);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void losesNoOldFileWhenARenameBreaksOff(int rename) throws IOException {
    store.renamesUntilFailure = rename;
    Throwable failure =
        catchThrowable(() -> output.write(staging -> create(staging, "new-1", "new-2")));
    assertThatThrownBy(output::recover).hasMessageContaining("sort out its files");
    assertThat(files()).containsExactly("new-1", "new-2", "old-1", "old-2");
    assertThat(failure).hasMessageContainingAll("Connection reset", ".out.ragged-old-");
  }

  /** On Ctrl-C, Hadoop's shutdown hook closes the file system while the job's thread runs on. */
  @Test
  void keepsTheOutputWhenAShutdownHasDeletedNewFiles() throws IOException {
    assertThatThrownBy(
            () ->
                output.write(
                    staging -> {
                      create(staging, "new-1", "new-2");
                      closeStore();
                      create(staging, "_SUCCESS");
                    }))
        .hasMessageContaining("is unchanged");
    assertThat(files()).containsExactly("old-1", "old-2");
    assertThat(folder.resolve("out/old-1")).exists();
  }

  private void create(Path parent, String... names) {
    try {
      for (String name : names) {
        store.create(new Path(parent, name)).close();
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void closeStore() {
    try {
      store.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private List<String> files() throws IOException {
    try (Stream<java.nio.file.Path> entries = Files.walk(folder)) {
      return entries
          .filter(Files::isRegularFile)
          .map(file -> file.getFileName().toString())
          .sorted()
          .toList();
    }
  }
}
