package io.sparkragged.formats.internal.parquet.write;

import static org.apache.parquet.hadoop.ParquetOutputFormat.BLOCK_SIZE;
import static org.apache.parquet.hadoop.ParquetOutputFormat.COLUMN_INDEX_TRUNCATE_LENGTH;
import static org.apache.parquet.hadoop.ParquetOutputFormat.COMPRESSION;
import static org.apache.parquet.hadoop.ParquetOutputFormat.DICTIONARY_PAGE_SIZE;
import static org.apache.parquet.hadoop.ParquetOutputFormat.ENABLE_DICTIONARY;
import static org.apache.parquet.hadoop.ParquetOutputFormat.JOB_SUMMARY_LEVEL;
import static org.apache.parquet.hadoop.ParquetOutputFormat.MAX_PADDING_BYTES;
import static org.apache.parquet.hadoop.ParquetOutputFormat.MAX_ROW_COUNT_FOR_PAGE_SIZE_CHECK;
import static org.apache.parquet.hadoop.ParquetOutputFormat.MEMORY_POOL_RATIO;
import static org.apache.parquet.hadoop.ParquetOutputFormat.MIN_ROW_COUNT_FOR_PAGE_SIZE_CHECK;
import static org.apache.parquet.hadoop.ParquetOutputFormat.PAGE_ROW_COUNT_LIMIT;
import static org.apache.parquet.hadoop.ParquetOutputFormat.PAGE_SIZE;
import static org.apache.parquet.hadoop.ParquetOutputFormat.PAGE_WRITE_CHECKSUM_ENABLED;
import static org.apache.parquet.hadoop.ParquetOutputFormat.STATISTICS_TRUNCATE_LENGTH;
import static org.apache.parquet.hadoop.ParquetOutputFormat.WRITER_VERSION;
import static org.apache.parquet.hadoop.ParquetOutputFormat.WRITE_SUPPORT_CLASS;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getDictionaryPageSize;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getEnableDictionary;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getLongBlockSize;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getMaxRowCountForPageSizeCheck;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getMinRowCountForPageSizeCheck;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getPageSize;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getPageWriteChecksumEnabled;
import static org.apache.parquet.hadoop.ParquetOutputFormat.getWriterVersion;

import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.spark.sql.internal.SQLConf;

/** The {@code parquet.*} settings that the paged writer honours, under parquet-java's names. */
record WriteSettings(
    ParquetProperties properties,
    long rowGroupBytes,
    int rowGroupRows,
    int maxPaddingBytes,
    float heapFraction) {

  /** Older versions of parquet-java have no constant for this. */
  private static final String BLOCK_ROWS = "parquet.block.row.count.limit";

  private static final String COLUMN_DICTIONARY = ENABLE_DICTIONARY + "#";

  /** Half the heap, which leaves room for buffers that have grown past their contents. */
  private static final float DEFAULT_HEAP_FRACTION = 0.5f;

  private static final Set<String> HONOURED =
      Set.of(
          BLOCK_SIZE,
          BLOCK_ROWS,
          PAGE_SIZE,
          PAGE_ROW_COUNT_LIMIT,
          MIN_ROW_COUNT_FOR_PAGE_SIZE_CHECK,
          MAX_ROW_COUNT_FOR_PAGE_SIZE_CHECK,
          PAGE_WRITE_CHECKSUM_ENABLED,
          ENABLE_DICTIONARY,
          DICTIONARY_PAGE_SIZE,
          COLUMN_INDEX_TRUNCATE_LENGTH,
          STATISTICS_TRUNCATE_LENGTH,
          MAX_PADDING_BYTES,
          MEMORY_POOL_RATIO,
          COMPRESSION,
          WRITER_VERSION,
          WRITE_SUPPORT_CLASS,
          JOB_SUMMARY_LEVEL,
          "parquet.enable.summary-metadata");

  /** Settings of one column's dictionary, of the codecs, and of readers. */
  private static final List<String> HONOURED_PREFIXES =
      List.of(
          COLUMN_DICTIONARY,
          "parquet.compression.codec.",
          "parquet.filter.",
          "parquet.read.",
          "parquet.hadoop.vectored.",
          "parquet.page.verify-checksum.");

  /**
   * Whether every setting is honoured. An unknown one could ask for anything, encryption included,
   * so it leaves the file to Spark's writer.
   */
  static boolean areSupported(Configuration configuration) {
    return !configuration.getBoolean(SQLConf.PARQUET_WRITE_LEGACY_FORMAT().key(), false)
        && getWriterVersion(configuration) == ParquetProperties.WriterVersion.PARQUET_1_0
        && configuration.getPropsWithPrefix("parquet.").keySet().stream()
            .allMatch(rest -> isHonoured("parquet." + rest));
  }

  private static boolean isHonoured(String key) {
    return HONOURED.contains(key) || HONOURED_PREFIXES.stream().anyMatch(key::startsWith);
  }

  static WriteSettings of(Configuration configuration) {
    ParquetProperties.Builder properties =
        ParquetProperties.builder()
            .withPageSize(getPageSize(configuration))
            .withPageRowCountLimit(
                configuration.getInt(
                    PAGE_ROW_COUNT_LIMIT, ParquetProperties.DEFAULT_PAGE_ROW_COUNT_LIMIT))
            .withMinRowCountForPageSizeCheck(getMinRowCountForPageSizeCheck(configuration))
            .withMaxRowCountForPageSizeCheck(getMaxRowCountForPageSizeCheck(configuration))
            .withPageWriteChecksumEnabled(getPageWriteChecksumEnabled(configuration))
            .withDictionaryEncoding(getEnableDictionary(configuration))
            .withDictionaryPageSize(getDictionaryPageSize(configuration))
            .withColumnIndexTruncateLength(
                configuration.getInt(
                    COLUMN_INDEX_TRUNCATE_LENGTH,
                    ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH))
            .withStatisticsTruncateLength(
                configuration.getInt(
                    STATISTICS_TRUNCATE_LENGTH,
                    ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH));
    for (String column : configuration.getPropsWithPrefix(COLUMN_DICTIONARY).keySet()) {
      properties.withDictionaryEncoding(
          column, configuration.getBoolean(COLUMN_DICTIONARY + column, false));
    }
    return new WriteSettings(
        properties.build(),
        getLongBlockSize(configuration),
        configuration.getInt(BLOCK_ROWS, Integer.MAX_VALUE),
        configuration.getInt(MAX_PADDING_BYTES, ParquetWriter.MAX_PADDING_SIZE_DEFAULT),
        configuration.getFloat(MEMORY_POOL_RATIO, DEFAULT_HEAP_FRACTION));
  }
}
