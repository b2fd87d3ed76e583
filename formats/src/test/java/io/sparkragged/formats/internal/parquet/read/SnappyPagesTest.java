package io.sparkragged.formats.internal.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

/** Against the reference implementation, on good data and on damaged. */
class SnappyPagesTest {
  private final SnappyPages pages = new SnappyPages();

  @Test
  void agreesWithTheSnappyLibrary() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 3000; round++) {
      byte[] page = page(random, 1 + random.nextInt(round % 100 == 0 ? 200_000 : 600));
      byte[] compressed = Snappy.compress(page);
      assertThat(uncompress(compressed, page.length)).isEqualTo(page);

      compressed[random.nextInt(compressed.length)] = (byte) random.nextInt();
      byte[] damaged =
          Arrays.copyOf(compressed, compressed.length - (random.nextInt(5) == 0 ? 1 : 0));
      if (Snappy.isValidCompressedBuffer(damaged)
          && Snappy.uncompressedLength(damaged) == page.length) {
        assertThat(uncompress(damaged, page.length)).isEqualTo(Snappy.uncompress(damaged));
      } else {
        assertThatThrownBy(() -> uncompress(damaged, page.length)).isInstanceOf(IOException.class);
      }
    }
  }

  @Test
  void refusesAnImpossibleSizeBeforeAllocating() {
    assertThatThrownBy(() -> uncompress(new byte[9], 2_000_000_000))
        .hasMessageContaining("2000000000");
  }

  private byte[] uncompress(byte[] compressed, int size) throws IOException {
    return Arrays.copyOf(pages.uncompress(ByteBuffer.wrap(compressed), size), size);
  }

  /** Noise and repeats, of lengths and distances at every scale. */
  private static byte[] page(Random random, int size) {
    byte[] page = new byte[size];
    for (int done = 0; done < size; ) {
      int end = Math.min(size, done + 1 + random.nextInt(1 << random.nextInt(10)));
      int distance =
          random.nextBoolean() ? 0 : Math.min(done, random.nextInt(1 << random.nextInt(16)));
      for (; done < end; done++) {
        page[done] = distance == 0 ? (byte) random.nextInt() : page[done - distance];
      }
    }
    return page;
  }
}
