package io.sparkragged.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * A file's footer, in which the leaves that have a {@link Meaning} are plain integers and bytes, so
 * that Spark reads them as they are stored. It starts from the raw footer, because parquet-java
 * drops or fails on the annotations that it does not know.
 */
final class PlainFooter {
  private static final int TAIL_BYTES = 8;
  private static final int INT96_BYTES = 12;
  private static final int MAX_HEADER_BYTES = 100;
  private static final Pattern EARLY_WRITER =
      Pattern.compile("parquet-mr( version 1\\.([01]\\.\\d+|2\\.[0-8])\\b.*)?");

  private final FileMetaData footer;
  private final Map<String, String> properties = new HashMap<>();
  private final Map<List<String>, SchemaElement> leaves = new LinkedHashMap<>();
  private final Map<List<String>, Meaning> meanings = new HashMap<>();

  /** The top-level columns in which anything has changed. */
  private final Set<String> changed = new HashSet<>();

  private boolean hasUnknownTypes;

  private PlainFooter(FileMetaData footer, boolean plainInt96) {
    this.footer = footer.isSetRow_groups() ? footer : footer.setRow_groups(List.of());
    if (footer.isSetKey_value_metadata()) {
      footer.getKey_value_metadata().forEach(pair -> properties.put(pair.key, pair.value));
    }
    Iterator<SchemaElement> elements = footer.getSchema().iterator();
    visitChildren(elements.next(), List.of(), elements);
    long[] durations = ArrowDurations.units(properties.get(ArrowDurations.KEY), leaves.size());
    // Spark writes whole microseconds, and reads its own INT96 faster.
    boolean readsInt96 =
        plainInt96
            && (!properties.containsKey("org.apache.spark.version")
                || properties.containsKey(ArrowDurations.KEY));
    int index = 0;
    for (Map.Entry<List<String>, SchemaElement> leaf : leaves.entrySet()) {
      SchemaElement element = leaf.getValue();
      Meaning meaning = Meaning.of(element, durations[index++]);
      if (meaning != null && (readsInt96 || !(meaning instanceof Meaning.Int96))) {
        meanings.put(leaf.getKey(), meaning);
        changed.add(leaf.getKey().get(0));
        makePlain(element);
      }
      dropUnknownType(element);
    }
  }

  /**
   * Returns empty for a file that is encrypted or no Parquet, which is left to Spark.
   *
   * @param plainInt96 whether the session reads INT96 as a timestamp with no change of zone
   */
  static Optional<PlainFooter> read(
      Path file, long bytes, Configuration hadoop, boolean plainInt96, boolean schemaOnly)
      throws IOException {
    if (bytes < TAIL_BYTES) {
      return Optional.empty();
    }
    FileStatus status = new FileStatus(bytes, false, 0, 0, 0, file);
    // ParquetDamage knows a failure of the file system by the library's stream in its stack trace.
    try (SeekableInputStream in = HadoopInputFile.fromStatus(status, hadoop).newStream()) {
      byte[] tail = new byte[TAIL_BYTES];
      in.seek(bytes - TAIL_BYTES);
      in.readFully(tail);
      int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
      if (!new String(tail, 4, 4, US_ASCII).equals(ParquetFileWriter.MAGIC_STR)
          || length < 0
          || length > bytes - TAIL_BYTES) {
        return Optional.empty();
      }
      in.seek(bytes - TAIL_BYTES - length);
      FileMetaData footer = Util.readFileMetaData(new BufferedInputStream(in), schemaOnly);
      if (footer.isSetEncryption_algorithm()) {
        return Optional.empty();
      }
      PlainFooter plain = new PlainFooter(footer, plainInt96);
      plain.findBareLz4(in);
      plain.lengthenShortChunks(bytes);
      return Optional.of(plain);
    }
  }

  private void visitChildren(
      SchemaElement group, List<String> outer, Iterator<SchemaElement> elements) {
    for (int i = 0; i < group.getNum_children(); i++) {
      SchemaElement child = elements.next();
      List<String> path = Stream.concat(outer.stream(), Stream.of(child.getName())).toList();
      if (child.isSetType()) {
        leaves.put(path, child);
        continue;
      }
      dropUnknownType(child);
      if (group.getConverted_type() == ConvertedType.MAP && child.getNum_children() == 1) {
        // A map without values is a list of its keys.
        group.setConverted_type(ConvertedType.LIST).unsetLogicalType();
        child.unsetConverted_type();
        changed.add(path.get(0));
      }
      visitChildren(child, path, elements);
    }
  }

  private void makePlain(SchemaElement leaf) {
    dropUnknownType(leaf);
    leaf.unsetLogicalType();
    leaf.unsetConverted_type();
    leaf.unsetPrecision();
    leaf.unsetScale();
    if (leaf.getType() == Type.INT96) {
      leaf.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(INT96_BYTES);
    }
  }

  private void dropUnknownType(SchemaElement element) {
    if (element.isSetLogicalType() && !element.getLogicalType().isSet()) {
      element.unsetLogicalType();
      hasUnknownTypes = true;
    }
  }

  private List<ColumnMetaData> chunks() {
    return footer.getRow_groups().stream()
        .map(RowGroup::getColumns)
        .flatMap(List::stream)
        .map(ColumnChunk::getMeta_data)
        .toList();
  }

  /** Some writers give the name LZ4 to bare blocks, and others to Hadoop's frames. */
  private void findBareLz4(SeekableInputStream in) throws IOException {
    Boolean framed = null;
    for (ColumnMetaData chunk : chunks()) {
      if (chunk.getCodec() == CompressionCodec.LZ4 && chunk.getNum_values() > 0) {
        framed = framed == null ? hasHadoopFrames(in, chunk) : framed;
        if (!framed) {
          chunk.setCodec(CompressionCodec.LZ4_RAW);
          changed.add(chunk.getPath_in_schema().get(0));
        }
      }
    }
  }

  /** Before 1.2.9, parquet-java left the header of a dictionary out of its chunk's size. */
  private void lengthenShortChunks(long fileBytes) {
    if (!EARLY_WRITER.matcher(String.valueOf(footer.getCreated_by())).matches()) {
      return;
    }
    for (ColumnMetaData chunk : chunks()) {
      chunk.setTotal_compressed_size(
          Math.min(chunk.getTotal_compressed_size() + MAX_HEADER_BYTES, fileBytes - start(chunk)));
      changed.add(chunk.getPath_in_schema().get(0));
    }
  }

  private static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    return dictionary > 0 ? dictionary : chunk.getData_page_offset();
  }

  private static boolean hasHadoopFrames(SeekableInputStream in, ColumnMetaData chunk)
      throws IOException {
    in.seek(start(chunk));
    DataInputStream page = new DataInputStream(new BufferedInputStream(in));
    PageHeader header = Util.readPageHeader(page);
    if (header.isSetData_page_header_v2()) {
      page.skipNBytes(header.getData_page_header_v2().getRepetition_levels_byte_length());
      page.skipNBytes(header.getData_page_header_v2().getDefinition_levels_byte_length());
    }
    return Integer.toUnsignedLong(page.readInt()) <= header.getUncompressed_page_size()
        && Integer.toUnsignedLong(page.readInt()) < header.getCompressed_page_size();
  }

  /** Notes the columns with numbers that a query wants as another kind. */
  void compareNumbers(StructType required) {
    leaves.forEach(
        (path, leaf) -> {
          if (!meanings.containsKey(path) && StoredNumbers.differ(path, leaf, required)) {
            changed.add(path.get(0));
          }
        });
  }

  /** Tells whether Spark's reader needs help with any of the top-level columns that are wanted. */
  boolean needsConversion(Predicate<String> wanted) {
    return hasUnknownTypes
        || changed.stream().anyMatch(wanted)
        || chunks(wanted).anyMatch(c -> c.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT));
  }

  /** The chunks of the top-level columns that are wanted. */
  Stream<ColumnMetaData> chunks(Predicate<String> wanted) {
    return chunks().stream().filter(chunk -> wanted.test(chunk.getPath_in_schema().get(0)));
  }

  /** Tells whether the statistics of a top-level column are of the values that Spark sees. */
  boolean isUnchanged(String column) {
    return !changed.contains(column);
  }

  /** A newer writer may order its statistics in a way that parquet-java does not know. */
  boolean hasKnownOrders() {
    return !footer.isSetColumn_orders()
        || footer.getColumn_orders().stream().allMatch(ColumnOrder::isSetTYPE_ORDER);
  }

  @Nullable Meaning meaning(String... path) {
    return meanings.get(List.of(path));
  }

  /** Gives the footer to parquet-java, whose filter picks the row groups. */
  ParquetMetadata metadata(ParquetMetadataConverter.MetadataFilter rowGroups) throws IOException {
    List<ColumnOrder> orders = footer.getColumn_orders();
    footer.setColumn_orders(hasKnownOrders() ? orders : null);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, bytes);
    footer.setColumn_orders(orders);
    // Without options, parquet-java 1.17 refuses every footer as too long.
    return new ParquetMetadataConverter(HadoopReadOptions.builder(new Configuration(false)).build())
        .readParquetMetadata(new ByteArrayInputStream(bytes.toByteArray()), rowGroups);
  }
}
