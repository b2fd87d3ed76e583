package io.sparkragged.formats.internal.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Pages written by hand. Levels and ids are runs: twice the length, then the value. A definition
 * level is 0 or 1 for a NULL or empty outer list, 2 or 3 for an inner one, and 5 for a value.
 */
class DamagedListsTest {
  private static final Configuration HADOOP = new Configuration();
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message m { optional group a (LIST) { repeated group list {
            optional group element (LIST) { repeated group list { optional int32 element; } } } } }
          """);

  @TempDir Path folder;

  @Test
  void readsASoundPage() throws IOException {
    ColumnarBatch batch = read(1, 3, "0200 0202 0201", "0605", "0201 0400");

    assertThat(batch.column(0).getArray(0).getArray(0).toIntArray()).containsExactly(8, 7);
    assertThat(batch.column(0).getArray(0).getArray(1).toIntArray()).containsExactly(7);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 1, 0200,           0206,      0200, definition level 6",
    "1, 2, 0200 0203,      0405,      0400, repetition level 3",
    "1, 2, 0202 0200,      0405,      0400, repetition level 2",
    "1, 2, 0200 0201,      0200 0205, 0200, repetition level 1",
    "1, 2, 0200 0202,      0203 0205, 0200, repetition level 2",
    "1, 2, 0200 0201,      0205 0201, 0200, definition level 1",
    "1, 2, 0200 0202,      0205 0203, 0200, definition level 3",
    "1, 1, 0200,           020d,      0200, the value 13 where values have 3 bits",
    "1, 1, 0204,           0205,      0200, the value 4 where values have 2 bits",
    "2, 2, 0200,           0405,      0400, fewer levels",
    "2, 2, 0400,           0205,      0400, fewer levels",
    "2, 2, 0400,           0405,      0200, fewer levels or dictionary ids",
    "1, 1, 0200,           0205,      0202, the id 2 in a dictionary of 2",
    "1, 2, 0400,           0405,      0400, more rows than its row group",
    "2, 2, 0200 0201,      0405,      0400, fewer rows than its row group"
  })
  void refusesWhatNoListHas(
      int rows, int entries, String repetitions, String definitions, String ids, String message) {
    assertThatThrownBy(() -> read(rows, entries, repetitions, definitions, ids))
        .isInstanceOf(ParquetDecodingException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesFieldsThatDisagreeOnTheirList() {
    MessageType schema =
        MessageTypeParser.parseMessageType(
            """
            message m { required group a (LIST) { repeated group list {
              required group element { required int32 x; required int32 y; } } } }
            """);
    BytesInput[] pages = {
      page("0200 0201 0200", "0601", "0600"), page("0400 0201", "0601", "0600")
    };

    assertThatThrownBy(() -> read(schema, "a array<struct<x: int, y: int>>", 2, 3, pages))
        .isInstanceOf(ParquetDecodingException.class)
        .hasMessageContaining("disagree on the lengths");
  }

  private static BytesInput page(String repetitions, String definitions, String ids) {
    return BytesInput.concat(sized(repetitions), sized(definitions), hex("02" + ids));
  }

  private ColumnarBatch read(
      int rows, int entries, String repetitions, String definitions, String ids)
      throws IOException {
    return read(SCHEMA, "a array<array<int>>", rows, entries, page(repetitions, definitions, ids));
  }

  @SuppressWarnings("deprecation") // The other forms differ between versions of parquet-java.
  private ColumnarBatch read(
      MessageType schema, String required, int rows, int entries, BytesInput... pages)
      throws IOException {
    org.apache.hadoop.fs.Path path = new org.apache.hadoop.fs.Path(folder + "/lists");
    ParquetFileWriter writer = new ParquetFileWriter(HADOOP, schema, path);
    writer.start();
    writer.startBlock(rows);
    for (int i = 0; i < pages.length; i++) {
      ColumnDescriptor leaf = schema.getColumns().get(i);
      writer.startColumn(leaf, entries, CompressionCodecName.UNCOMPRESSED);
      writer.writeDictionaryPage(new DictionaryPage(hex("07000000 08000000"), 2, Encoding.PLAIN));
      writer.writeDataPage(
          entries,
          (int) pages[i].size(),
          pages[i],
          Statistics.createStats(leaf.getPrimitiveType()),
          rows,
          Encoding.RLE,
          Encoding.RLE,
          Encoding.RLE_DICTIONARY);
      writer.endColumn();
    }
    writer.endBlock();
    writer.end(Map.of());
    try (ListBatches batches =
        new ListBatches(
            ParquetFileReader.open(HadoopInputFile.fromPath(path, HADOOP)),
            new ListScan(
                StructType.fromDDL(required),
                10,
                new FileTimes.Defaults("CORRECTED", "CORRECTED", false),
                null))) {
      assertThat(batches.prepare()).isTrue();
      return (ColumnarBatch) batches.next();
    }
  }

  private static BytesInput sized(String levels) {
    return BytesInput.concat(BytesInput.fromInt((int) hex(levels).size()), hex(levels));
  }

  private static BytesInput hex(String digits) {
    return BytesInput.from(HexFormat.of().parseHex(digits.replace(" ", "")));
  }
}
