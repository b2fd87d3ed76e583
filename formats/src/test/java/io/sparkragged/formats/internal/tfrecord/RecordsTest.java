package io.sparkragged.formats.internal.tfrecord;

import static io.sparkragged.formats.internal.tfrecord.Protos.bytes;
import static io.sparkragged.formats.internal.tfrecord.Protos.entry;
import static io.sparkragged.formats.internal.tfrecord.Protos.example;
import static io.sparkragged.formats.internal.tfrecord.Protos.featureList;
import static io.sparkragged.formats.internal.tfrecord.Protos.field;
import static io.sparkragged.formats.internal.tfrecord.Protos.file;
import static io.sparkragged.formats.internal.tfrecord.Protos.floatValue;
import static io.sparkragged.formats.internal.tfrecord.Protos.gzip;
import static io.sparkragged.formats.internal.tfrecord.Protos.header;
import static io.sparkragged.formats.internal.tfrecord.Protos.hex;
import static io.sparkragged.formats.internal.tfrecord.Protos.integers;
import static io.sparkragged.formats.internal.tfrecord.Protos.join;
import static io.sparkragged.formats.internal.tfrecord.Protos.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads odd and damaged bytes. Rows are compared by writing them again, in the usual encoding. */
class RecordsTest {
  private static final String PLACE = "ragged-tfrecord: the-file, record \\d+ at offset \\d+.*";
  private static final byte[] RECORD =
      join(
          example(
              entry("a", integers(1, -1, 300)),
              entry("b", floatValue(0.5f)),
              entry("c", text("é"))),
          featureList("d", integers(7), integers(), integers(8, 9)));

  @Test
  void readsEveryEncodingThatProtobufAllows() throws IOException {
    byte[] unknown = hex("7801 710102030405060708 7a0100 7501020304 7b 7b 0801 7c 7c");
    byte[] unpacked = field(3, hex("0801"), unknown, field(1, hex("02 03")), hex("0804"));
    byte[] valueFirst =
        field(
            1,
            field(2, floatValue(9), unpacked),
            unknown,
            field(1, hex("61")),
            field(2, integers(5)));
    byte[] record =
        join(
            unknown,
            example(entry("a", text("replaced")), unknown),
            example(valueFirst, entry("b", unknown, field(2, hex("0d 0000003f")))));

    assertThat(rewrite(file(record)))
        .isEqualTo(
            file(example(entry("a", integers(1, 2, 3, 4, 5)), entry("b", floatValue(0.5f)))));
  }

  @Test
  void infersFromEveryRecord() {
    byte[] file =
        file(
            example(
                entry("list", integers(1)),
                entry("binary", text("x")),
                entry("one", floatValue(1))),
            example(entry("one"), entry("never"), entry("empty", field(2))),
            example(entry("list", integers(1, 2)), entry("binary", bytes(hex("61c3")))),
            join(
                example(entry("late", text("é"))),
                featureList("steps", new byte[0], floatValue(1))));

    assertThat(summaries(file).schema(true).catalogString())
        .isEqualTo(
            "struct<binary:binary,empty:array<float>,late:string,list:array<bigint>,never:string,"
                + "one:float,steps:array<array<float>>>");
    assertThat(summaries(file).schema(false).apply("one").dataType().catalogString())
        .isEqualTo("array<float>");
  }

  @Test
  void refusesToInferFromFeaturesThatDisagree() {
    byte[] integer = example(entry("x", integers(1)));

    assertThatThrownBy(() -> rewrite(file(integer, example(entry("x", floatValue(1))))))
        .hasMessageContainingAll("'x'", "float_list in the-file but int64_list");
    assertThatThrownBy(() -> rewrite(file(integer, featureList("x", integers(1)))))
        .hasMessageContaining("'x' is both");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a bigint | holds 3 values",
        "a array<tinyint> | holds 300, which does not fit the type tinyint",
        "a array<boolean> | holds -1, which does not fit the type boolean",
        "a array<float> | has the kind int64_list",
        "a array<array<bigint>> | is not a feature list",
        "b decimal(5, 0) | holds 0.5, which does not fit",
        "d array<bigint> | is a feature list",
        "e string | holds bytes that are not UTF-8"
      })
  void refusesWhatDoesNotFitTheSchema(String column, String reason) {
    byte[] file = file(example(), join(RECORD, example(entry("e", bytes(hex("ff"))))));

    assertThatThrownBy(() -> rewrite(file, StructType.fromDDL(column)))
        .hasMessageContaining(
            "the-file, record 2 at offset 18: the feature '" + column.charAt(0) + "' " + reason);
  }

  @Test
  void tellsGzipByContent() throws IOException {
    byte[] one = file(RECORD);
    byte[] likeGzip = file(example(entry("a", bytes(new byte[35_615 - 23]))));

    assertThat(rewrite(join(gzip(one), gzip(one)))).isEqualTo(join(one, one));
    assertThat(likeGzip).startsWith(hex("1f8b"));
    assertThat(rewrite(likeGzip)).isEqualTo(likeGzip);
    assertThat(rewrite(gzip(new byte[0]))).isEmpty();
  }

  @Test
  void readsGzipRecordsLargerThanItsBuffer() throws IOException {
    byte[] file = file(example(entry("a", integers(new Random(1).longs(30_000).toArray()))));

    assertThat(rewrite(gzip(file))).isEqualTo(file);
  }

  @Test
  void reportsEveryCutAndFlippedBitAtItsRecord() {
    byte[] file = file(RECORD, RECORD);
    int second = file.length / 2;
    for (int at = 0; at < file.length; at++) {
      String place =
          "the-file, record " + (at < second ? "1 at offset 0" : "2 at offset " + second);
      byte[] cut = Arrays.copyOf(file, at);
      if (at % second != 0) {
        assertThatThrownBy(() -> summaries(cut)).hasMessageContainingAll(place, "cut short");
      }
      byte[] flipped = file.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      assertThatThrownBy(() -> summaries(flipped)).hasMessageContainingAll(place, "checksum");
    }
  }

  @Test
  void reportsEveryCutOfGzip() throws IOException {
    byte[] member = gzip(file(RECORD));
    for (int at = 1; at < 2 * member.length; at++) {
      byte[] cut = Arrays.copyOf(join(member, member), at);
      if (at != member.length) {
        assertThatThrownBy(() -> summaries(cut)).as("cut at %d", at).hasMessageMatching(PLACE);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {60_000_000, Integer.MAX_VALUE, 1L << 32, -1})
  void allocatesNothingOnTheWordOfALength(long length) throws IOException {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    byte[] plain = join(header(length), new byte[100]);
    for (byte[] file : List.of(plain, gzip(plain))) {
      long before = threads.getCurrentThreadAllocatedBytes();
      Throwable failure = catchThrowable(() -> summaries(file));

      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(20_000_000);
      assertThat(failure).hasMessageMatching(PLACE);
    }
  }

  @Test
  void fuzzedRecordsAreReadOrRefusedInPlainWords() throws IOException {
    Random random = new Random(5);
    StructType schema = summaries(file(RECORD)).schema(true);
    int accepted = 0;
    int rounds = 10_000;
    for (int round = 0; round < rounds; round++) {
      // The checksums are right, so the damage reaches the parser.
      byte[] file = file(damage(RECORD, random));
      try {
        byte[] rewritten = rewrite(file);
        assertThat(rewrite(rewritten, summaries(file).schema(true))).isEqualTo(rewritten);
        rewrite(file, schema);
        accepted++;
      } catch (TfRecordException refusal) {
        assertThat(refusal.getMessage()).matches("(?s)" + PLACE + "|.* is both .*|.* the kind .*");
      }
    }
    assertThat(accepted).isBetween(rounds / 100, rounds / 2);
  }

  @Test
  void fuzzedGzipIsReadWholeOrRefused() throws IOException {
    Random random = new Random(6);
    byte[] plain = file(RECORD, RECORD);
    byte[] zipped = gzip(plain);
    for (int round = 0; round < 2_000; round++) {
      try {
        assertThat(rewrite(damage(zipped, random))).isEqualTo(plain);
      } catch (TfRecordException refusal) {
        assertThat(refusal).hasMessageMatching(PLACE);
      }
    }
  }

  private static byte[] damage(byte[] whole, Random random) {
    byte[] bytes = whole.clone();
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(bytes.length);
      byte[] before = Arrays.copyOf(bytes, at);
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] = (byte) random.nextInt();
        case 1 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 2 -> bytes = join(before, Arrays.copyOfRange(bytes, at + 1, bytes.length));
        default ->
            bytes =
                join(
                    before,
                    Protos.varint(random.nextLong() >>> random.nextInt(64)),
                    Arrays.copyOfRange(bytes, at, bytes.length));
      }
    }
    return bytes;
  }

  private static RecordReader open(byte[] file) {
    return new RecordReader(
        new ByteArrayInputStream(file),
        "the-file",
        file.length,
        TfRecordOptions.DEFAULT_MAX_RECORD_BYTES);
  }

  private static FeatureSummaries summaries(byte[] file) {
    FeatureSummaries summaries = new FeatureSummaries();
    summaries.addAll(open(file), "the-file");
    return summaries;
  }

  private static byte[] rewrite(byte[] file) throws IOException {
    return rewrite(file, summaries(file).schema(true));
  }

  private static byte[] rewrite(byte[] file, StructType schema) throws IOException {
    RowDecoder decoder = new RowDecoder(schema, true);
    RowEncoder encoder = new RowEncoder(schema);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try (RecordReader records = open(file)) {
      while (records.next(decoder::decode)) {
        encoder.write(decoder.row(), out);
      }
    }
    return out.toByteArray();
  }
}
