package io.sparkragged.formats.internal.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

class LongSnappyTest {
  @Test
  void theLibraryDecodesWhateverIsEncoded() throws IOException {
    LongSnappy encoder = new LongSnappy();
    for (int seed = 0; seed < 400; seed++) {
      Random random = new Random(seed * Dictionary.HASH_MULTIPLIER);
      int count = random.nextInt(seed % 4 == 0 ? 30_000 : 40);
      int shift = random.nextInt(Long.SIZE);
      int repeatsInTen = random.nextInt(11);
      int period = RandomTable.pick(random, List.of(1, 2, 255, 256, 8191, 8192));
      ByteBuilder values = new ByteBuilder();
      for (int i = 0; i < count; i++) {
        boolean repeats = i >= period && random.nextInt(10) < repeatsInTen;
        values.add(
            repeats
                ? ByteBuilder.getLong(values.array(), 8 * (i - period))
                : random.nextLong() >> shift,
            8);
      }
      ByteBuilder block = new ByteBuilder();
      block.addVarint(values.size());
      encoder.encode(values.array(), 0, values.size(), 1 + random.nextInt(4), block);

      assertThat(Snappy.uncompress(block.copy())).as("seed %d", seed).isEqualTo(values.copy());
    }
  }

  @Test
  void itIsChosenOnlyWhereItMatchesTheLibrary() throws IOException {
    Random random = new Random(1);
    long[] repeatedRow = random.longs(500, 0, 1_000_000).toArray();

    assertThat(lowBytes(i -> i)).isEqualTo(1);
    assertThat(lowBytes(i -> random.nextInt(1_000_000))).isEqualTo(2);
    assertThat(lowBytes(i -> random.nextLong())).isZero();
    assertThat(lowBytes(i -> repeatedRow[i % repeatedRow.length])).isZero();
  }

  private static int lowBytes(IntToLongFunction value) throws IOException {
    ByteBuilder values = new ByteBuilder();
    IntStream.range(0, 50_000).forEach(i -> values.add(value.applyAsLong(i), 8));
    return new LongSnappyTrials(new LongSnappy(), new ByteBuilder()).chooseLowBytes(values);
  }
}
