package io.sparkragged.formats.internal.arrow.ipc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Random;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class Lz4FrameTest {
  /** Random bytes and repeats of earlier ones, near and far, short and long. */
  private static byte[] sample(Random random, int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    int gap = 1 << random.nextInt(18);
    for (int at = 1; at < size; at += random.nextInt(gap)) {
      int distance = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(17)));
      int end = Math.min(size, at + 1 + random.nextInt(1 << random.nextInt(12)));
      for (; at < end; at++) {
        bytes[at] = bytes[at - distance];
      }
    }
    return bytes;
  }

  private static byte[] checksummed(byte[] bytes) throws IOException {
    ByteArrayOutputStream frame = new ByteArrayOutputStream();
    try (OutputStream out =
        new LZ4FrameOutputStream(
            frame,
            BLOCKSIZE.SIZE_64KB,
            bytes.length,
            FLG.Bits.BLOCK_INDEPENDENCE,
            FLG.Bits.BLOCK_CHECKSUM,
            FLG.Bits.CONTENT_CHECKSUM,
            FLG.Bits.CONTENT_SIZE)) {
      out.write(bytes);
    }
    return frame.toByteArray();
  }

  @Test
  void readsWhatLz4JavaWrites() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      byte[] bytes = sample(random, random.nextInt(1 << random.nextInt(19)));
      byte[] frame = seed % 2 == 0 ? Codec.LZ4.compress(bytes) : checksummed(bytes);
      assertThat(Lz4Frame.decompress(frame, bytes.length)).as("seed %d", seed).isEqualTo(bytes);
    }
  }

  @Test
  void followsAMatchIntoTheBlockBefore() throws IOException {
    String storedAbc = "03000080" + "616263";
    String matchOfSevenThenX = "05000000" + "030300" + "1078";
    byte[] frame =
        HexFormat.of().parseHex("04224d184040c0" + storedAbc + matchOfSevenThenX + "00000000");
    assertThat(Lz4Frame.decompress(frame, 11))
        .asString(StandardCharsets.US_ASCII)
        .isEqualTo("abcabcabcax");
  }

  @Test
  void neverGivesWrongBytesForADamagedFrameWithChecksums() throws IOException {
    byte[] bytes = sample(new Random(3), 3000);
    byte[] frame = checksummed(bytes);
    int headerBytes = 15;
    for (int at = headerBytes; at < frame.length; at++) {
      byte[] damaged = frame.clone();
      damaged[at] = (byte) (damaged[at] ^ (1 << (at % 8)));
      assertThatThrownBy(() -> Lz4Frame.decompress(damaged, bytes.length))
          .isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @EnumSource(Codec.class)
  void holdsEitherCodecToTheStatedSize(Codec codec) throws IOException {
    byte[] zeros = new byte[100_000];
    byte[] frame = codec.compress(zeros);
    assertThat(codec.decompress(frame, zeros.length)).isEqualTo(zeros);
    assertThatThrownBy(() -> codec.decompress(frame, 99_999)).hasMessage("it holds more");
    // No array can be this long, so allocating it first would be an OutOfMemoryError.
    assertThatThrownBy(() -> codec.decompress(frame, Integer.MAX_VALUE))
        .hasMessage("it holds only 100000");
  }
}
