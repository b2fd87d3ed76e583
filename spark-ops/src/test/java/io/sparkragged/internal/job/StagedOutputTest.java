package io.sparkragged.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sparkragged.internal.job.FailingStore.Failure;
import io.sparkragged.testkit.LocalSpark;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(LocalSpark.class)
class StagedOutputTest {
  private static final String IMPLEMENTATION = "fs.store.impl";

  /** One part has the same name in both, as with writers that number their files. */
  private static final Map<String, String> OLD =
      Map.of("_SUCCESS", "", "part-0", "old 0", "part-1", "old 1");

  private static final Map<String, String> NEW =
      Map.of("_SUCCESS", "manifest", "part-1", "the new 1", "part-2", "the new 2");

  @TempDir File folder;
  private File out;
  private JobContext context;
  private FailingStore store;
  private StagedOutput output;

  @BeforeEach
  void mountTheStore(SparkSession spark) throws IOException {
    PrintStream ignored = new PrintStream(new ByteArrayOutputStream(), true, UTF_8);
    context = new JobContext(spark, ignored, ignored);
    context.hadoop().setClass(IMPLEMENTATION, FailingStore.class, FileSystem.class);
    out = new File(folder, "out");
    Path target = new Path("store", null, out.toString());
    store = (FailingStore) target.getFileSystem(context.hadoop());
    output = new StagedOutput(context, target, true);
  }

  @AfterEach
  void forgetTheStore() throws IOException {
    store.observe(() -> {});
    store.close();
    context.hadoop().unset(IMPLEMENTATION);
  }

  @ParameterizedTest
  @EnumSource
  void survivesAFailureAtEveryStep(Failure how) throws IOException {
    for (Map<String, String> old : Stream.of(OLD, Map.<String, String>of()).toList()) {
      int step = 0;
      for (boolean reached = true; reached; step++) {
        start(old);
        store.failAt(step, how);
        Throwable failure = failureOf(this::writeNew);
        reached = store.heal();
        if (failure == null || how != Failure.DEATH) {
          assertThat(content(out)).as("step %d", step).isEqualTo(failure == null ? NEW : old);
        }
        boolean published =
            new File(out, "_SUCCESS").exists() && content(out).containsKey("part-2");
        output.recover();
        assertThat(content(out)).as("step %d", step).isEqualTo(published ? NEW : old);
        assertThat(folder.list()).allMatch(name -> name.matches("out|.out.ragged-new-.*"));
      }
      assertThat(step).isGreaterThan(30);
    }
  }

  @Test
  void survivesADeathAtEveryStepOfTheRepair() throws IOException {
    int step = 0;
    for (boolean reached = true; reached; step++) {
      dieWithOneNewPartInPlace();
      store.failAt(step, Failure.DEATH);
      Throwable failure = failureOf(output::recover);
      reached = store.heal();
      assertThat(failure != null).isEqualTo(reached);
      output.recover();
      assertThat(content(out)).as("step %d", step).isEqualTo(OLD);
    }
    assertThat(step).isGreaterThan(30);
  }

  @Test
  void doesNotReadAHalfSwappedOutput(SparkSession spark) throws IOException {
    dieWithOneNewPartInPlace();
    Run.transform(spark, out, "--input-format", "csv").assertFailed(1, out + " may lack files");
  }

  @Test
  void keepsRowsThatAreNowhereElse() throws IOException {
    start(OLD);
    output.keepingNewFolder();
    store.observe(
        () -> {
          if (!out.exists()) {
            store.observe(() -> {});
            store.failAt(0, Failure.ONCE);
          }
        });
    assertThatThrownBy(this::writeNew).hasMessage("Connection reset");
    assertThat(content(out)).isEqualTo(OLD);
    assertThat(folder.listFiles()).anyMatch(kept -> content(kept).containsKey("part-2"));
  }

  /** On Ctrl-C, Hadoop's shutdown hook closes the file system while the job's thread runs on. */
  @Test
  void keepsTheOutputWhenAShutdownHasDeletedNewFiles() {
    start(OLD);
    assertThatThrownBy(
            () ->
                output.write(
                    staging -> {
                      create(store.pathToFile(staging), NEW);
                      closeStore();
                      create(store.pathToFile(staging), Map.of("_SUCCESS", ""));
                    }))
        .hasMessageContaining("is unchanged");
    assertThat(content(out)).isEqualTo(OLD);
    assertThat(folder.list()).containsExactly("out");
  }

  private void dieWithOneNewPartInPlace() {
    start(OLD);
    store.observe(
        () -> {
          if (new File(out, "part-2").exists()) {
            store.failAt(0, Failure.DEATH);
          }
        });
    assertThatThrownBy(this::writeNew).hasMessageContainingAll("Connection reset", "repair");
    store.heal();
    watch(OLD);
  }

  private void start(Map<String, String> old) {
    FileUtil.fullyDeleteContents(folder);
    create(out, old);
    watch(old);
  }

  /** A marker stands only beside all its parts, and no old part goes before the new are in. */
  private void watch(Map<String, String> old) {
    store.observe(
        () -> {
          if (new File(out, "_SUCCESS").exists()) {
            assertThat(parts(out)).isIn(parts(old), parts(NEW));
          } else {
            assertThat(
                    Stream.of(Objects.requireNonNull(folder.listFiles()))
                        .flatMap(each -> parts(each).values().stream())
                        .toList()
                        .containsAll(parts(old).values()))
                .as("every old part is somewhere")
                .isTrue();
          }
        });
  }

  private void writeNew() throws IOException {
    output.write(staging -> create(store.pathToFile(staging), NEW));
  }

  /** Lets a failed check of the observer through. */
  private static Throwable failureOf(ThrowingCallable call) {
    Throwable failure = catchThrowable(call);
    if (failure instanceof AssertionError broken) {
      throw broken;
    }
    return failure;
  }

  private void closeStore() {
    try {
      store.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void create(File parent, Map<String, String> files) {
    try {
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.writeString(
            Files.createDirectories(parent.toPath()).resolve(file.getKey()), file.getValue());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Map<String, String> parts(File parent) {
    return parts(content(parent));
  }

  private static Map<String, String> parts(Map<String, String> files) {
    Map<String, String> parts = new HashMap<>(files);
    parts.keySet().removeIf(name -> name.startsWith("_"));
    return parts;
  }

  private static Map<String, String> content(File parent) {
    Map<String, String> files = new HashMap<>();
    try {
      for (File file : Objects.requireNonNullElse(parent.listFiles(), new File[0])) {
        files.put(file.getName(), Files.readString(file.toPath()));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return files;
  }
}
