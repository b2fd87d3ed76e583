package io.sparkragged.formats.internal.arrow.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.Nanoseconds;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damages files of pyarrow and Polars, which {@code arrow_samples.py} writes. */
class CorruptFilesTest {
  private static final Path SAMPLES = Path.of("src/test/resources/arrow");
  private static final long[] EXTREMES = {
    -1, 0, 1, 100, 1 << 28, Integer.MAX_VALUE - 2000, Integer.MAX_VALUE, 1L << 40, Long.MAX_VALUE
  };
  private static final long MOST_ALLOCATED = 64 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final Configuration HADOOP = new Configuration(false);

  static {
    HADOOP.set("fs.file.impl", RawLocalFileSystem.class.getName());
    HADOOP.setBoolean("fs.file.impl.disable.cache", true);
  }

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"pyarrow.arrow", "pyarrow-lz4.arrows", "polars-zstd.arrow", "dictionaries.arrows"})
  void damageIsReportedOrHarmlessAndAllocatesLittle(String name) throws IOException {
    byte[] original = Files.readAllBytes(SAMPLES.resolve(name));
    assertThat(readAll(original)).isPositive();
    int rounds = Integer.getInteger("fuzz.rounds", 600);
    int refused = 0;
    for (int seed = 0; seed < rounds; seed++) {
      byte[] damaged = damage(original, new SplittableRandom(seed));
      long before = THREADS.getCurrentThreadAllocatedBytes();
      Throwable failure = catchThrowable(() -> readAll(damaged));
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
          .as("bytes allocated with seed %d", seed)
          .isLessThan(MOST_ALLOCATED);
      if (failure != null) {
        assertNamesFileAndOffset(failure, "seed " + seed);
        refused++;
      }
    }
    assertThat(refused).isBetween(rounds / 4, rounds - 1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      // The stream is a schema, then three times a dictionary and a batch of two rows.
      value = {"dictionaries.arrows | 1 | [0, 0, 2, 2, 4, 4, 6]", "polars-zstd.arrow | 97 | []"})
  void everyCutIsReportedUnlessAStreamsMessageEndsThere(String name, int step, String rowCounts)
      throws IOException {
    byte[] original = Files.readAllBytes(SAMPLES.resolve(name));
    List<Long> rows = new ArrayList<>();
    for (int length = 0; length < original.length; length += step) {
      try {
        rows.add(readAll(Arrays.copyOf(original, length)));
      } catch (RuntimeException failure) {
        assertNamesFileAndOffset(failure, length + " bytes");
      }
    }
    assertThat(rows).hasToString(rowCounts);
  }

  @Test
  void pointsAtTheBadOffsetOrIndex() throws IOException {
    byte[] lists = Files.readAllBytes(SAMPLES.resolve("pyarrow.arrow"));
    int offsets = find(lists, 0, 2, 2, 2, 3, 3);
    littleEndian(lists).putInt(offsets + 4, 4);
    assertThatThrownBy(() -> readAll(lists))
        .hasMessageContaining("offset " + (offsets + 4) + ": column 'map' has the offset 4 where");

    byte[] words = Files.readAllBytes(SAMPLES.resolve("dictionaries.arrows"));
    // The last batch's two indices come just before the end marker.
    int index = words.length - 16;
    littleEndian(words).putLong(index, 1);
    assertThatThrownBy(() -> readAll(words))
        .hasMessageEndingWith(
            "offset " + index + ": column 'word' has the index 1 into a dictionary of 1 values");
  }

  @Test
  void refusesWhatFollowsAStream() throws IOException {
    byte[] stream = Files.readAllBytes(SAMPLES.resolve("dictionaries.arrows"));
    byte[] twice = ByteBuffer.allocate(2 * stream.length).put(stream).put(stream).array();
    assertThatThrownBy(() -> readAll(twice)).hasMessageContaining("more bytes follow");
  }

  private static byte[] damage(byte[] original, SplittableRandom random) {
    byte[] damaged = original.clone();
    ByteBuffer bytes = littleEndian(damaged);
    for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
      int at = random.nextInt(original.length - Long.BYTES);
      long extreme = EXTREMES[random.nextInt(EXTREMES.length)];
      switch (random.nextInt(4)) {
        case 0 -> bytes.put(at, (byte) (bytes.get(at) ^ (1 << random.nextInt(8))));
        case 1 -> bytes.putInt(at & ~3, (int) extreme);
        case 2 -> bytes.putLong(at & ~7, extreme);
        default -> {
          // Lengths that must agree with each other are changed together.
          long old = bytes.getLong(at & ~7);
          for (int word = 0; old != 0 && word <= original.length - Long.BYTES; word += Long.BYTES) {
            bytes.putLong(word, bytes.getLong(word) == old ? extreme : bytes.getLong(word));
          }
        }
      }
    }
    return damaged;
  }

  /** Returns the number of rows, after touching every value of them. */
  private long readAll(byte[] bytes) throws IOException {
    Path path = Files.write(folder.resolve("damaged.arrow"), bytes);
    try (ArrowFile file = ArrowFile.open(new org.apache.hadoop.fs.Path(path.toUri()), HADOOP)) {
      ReadSettings settings =
          new ReadSettings(file.schema(), true, new Nanoseconds("", false, null));
      ArrowBatches batches = new ArrowBatches(file, 0, bytes.length, settings, List.of());
      long rows = 0;
      // Rows of nothing but NULLs take no space, so a valid file can have any number of them.
      while (rows < 1000 && batches.hasNext()) {
        ColumnarBatch batch = batches.next();
        StructField[] fields = settings.columns().fields();
        List<Expression> columns = new ArrayList<>();
        for (int i = 0; i < fields.length; i++) {
          columns.add(new BoundReference(i, fields[i].dataType(), true));
        }
        UnsafeProjection toRow = InterpretedUnsafeProjection.createProjection(Scala.seq(columns));
        batch.rowIterator().forEachRemaining(toRow::apply);
        rows += batch.numRows();
      }
      return rows;
    }
  }

  private static void assertNamesFileAndOffset(Throwable failure, String damage) {
    assertThat(failure)
        .as(damage)
        .isInstanceOf(ArrowFileException.class)
        .hasMessageMatching("(?s).*damaged\\.arrow.* at offset \\d+: .+");
  }

  private static int find(byte[] bytes, int... ints) {
    ByteBuffer wanted = littleEndian(new byte[Integer.BYTES * ints.length]);
    wanted.asIntBuffer().put(ints);
    return IntStream.range(0, bytes.length - wanted.limit())
        .filter(at -> wanted.equals(ByteBuffer.wrap(bytes, at, wanted.limit())))
        .findFirst()
        .orElseThrow();
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
