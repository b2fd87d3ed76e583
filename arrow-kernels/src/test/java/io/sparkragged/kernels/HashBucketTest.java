package io.sparkragged.kernels;

import static io.sparkragged.kernels.testing.Types.LONG;
import static io.sparkragged.kernels.testing.Types.STRING;
import static io.sparkragged.kernels.testing.Types.lists;
import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.kernels.reference.PlainHash;
import io.sparkragged.kernels.testing.Call;
import io.sparkragged.kernels.testing.KernelHarness;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Specification;
import io.sparkragged.kernels.testing.Types;
import io.sparkragged.kernels.testing.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class HashBucketTest {
  @TestFactory
  Stream<DynamicTest> buckets() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 3);
          Field type = lists(depth, random.oneOf(STRING, random.integerType()));
          return new Specification(
              call(type),
              lists(depth, LONG),
              () ->
                  Lists.of(
                      random.value(type), random.oneIn(4) ? random.present(LONG) : random.index(9)),
              PlainHash::buckets);
        });
  }

  @TestFactory
  Stream<DynamicTest> bucketsFromAnOffset() {
    return KernelHarness.tests(
        random -> {
          int depth = random.between(0, 2);
          Field type = lists(depth, STRING);
          return new Specification(
              Call.of(
                  (in, context) -> HashBucket.buckets(in.get(0), in.get(1), in.get(2), context),
                  type,
                  LONG,
                  LONG),
              lists(depth, LONG),
              () ->
                  Lists.of(
                      random.value(type),
                      random.index(9),
                      random.oneOf(1L, -3L, Long.MIN_VALUE, Long.MAX_VALUE - 4)),
              PlainHash::buckets);
        });
  }

  /** FarmHash takes another way past 3, 7, 16, 32 and 64 bytes, and then works in blocks of 64. */
  @Test
  void agreesWithTensorFlowAtEveryLength() throws IOException {
    List<String> lines =
        Files.readAllLines(Path.of("src/test/resources/hash_bucket/tensorflow.txt"));
    assertThat(lines).hasSize(200);
    byte[] bytes = new byte[lines.size()];
    for (int length = 0; length < bytes.length; length++) {
      Object value = new Vectors.Binary(HexFormat.of().formatHex(bytes, 0, length));
      assertThat(call(Types.BINARY).on(value, Long.MAX_VALUE))
          .as("%d bytes", length)
          .isEqualTo(Long.valueOf(lines.get(length)));
      bytes[length] = (byte) (length * 151 + 200);
    }
  }

  @Test
  void integersAreHashedAsTheirText() {
    for (long number : new long[] {0, -1, 10, Long.MIN_VALUE, Long.MAX_VALUE}) {
      assertThat(call(LONG).on(number, Long.MAX_VALUE))
          .isEqualTo(call(STRING).on(Long.toString(number), Long.MAX_VALUE));
    }
  }

  private static Call call(Field type) {
    return Call.of((in, context) -> HashBucket.buckets(in.get(0), in.get(1), context), type, LONG);
  }
}
